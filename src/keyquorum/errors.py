"""The errors and the warning that Keyquorum raises. Each message names the cause and, where there is one, the fix."""


class KeyquorumError(Exception):
    """Base of every error that Keyquorum raises on purpose."""


class DataError(KeyquorumError, ValueError):
    """A file or document cannot be used as it is. The command line exits with 1."""


class UsageError(KeyquorumError, ValueError):
    """An option or argument is wrong. The command line exits with 2."""


class MissingExtraError(KeyquorumError, ImportError):
    """The job needs an optional dependency. The command line exits with 2."""


class KeyquorumWarning(UserWarning):
    """The job went on, but its result may not be what was meant."""

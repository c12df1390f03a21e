"""Optional dependencies."""

from importlib.util import find_spec

from keyquorum.errors import MissingExtraError


def require(extra: str, *modules: str) -> None:
    """Stop with the line that installs `extra` unless all its `modules` can be imported."""
    missing = [module for module in modules if find_spec(module) is None]
    if missing:
        raise MissingExtraError(
            f"This needs the '{extra}' extra ({', '.join(missing)} not installed). "
            f'In your clone of Keyquorum, run: pip install ".[{extra}]"'
        )

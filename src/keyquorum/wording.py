"""Counts and examples, as warnings and notes give them."""

import warnings
from collections.abc import Sequence

from keyquorum.errors import KeyquorumWarning


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def examples(names: Sequence[str], most: int = 3) -> str:
    return ", ".join(repr(name[:60]) for name in names[:most]) + (" and more" if len(names) > most else "")


def warn(message: str) -> None:
    warnings.warn(message, KeyquorumWarning, stacklevel=3)

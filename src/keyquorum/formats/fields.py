"""Taking a value of the right type from a JSON record, or saying what is wrong with it."""

from collections.abc import Callable, Mapping
from math import isfinite, isnan
from typing import Any, TypeVar

from keyquorum.errors import DataError

Record = Mapping[str, Any]
Item = TypeVar("Item")


def shown(value: object) -> str:
    """A value cut short for a message."""
    text = "null" if value is None else repr(value)
    return text if len(text) <= 60 else text[:59] + "…"


def wrong(key: str, wanted: str, value: object) -> DataError:
    return DataError(f'"{key}" must be {wanted}, not {shown(value)}.')


def other_keys(record: Record, known: frozenset[str]) -> dict[str, Any]:
    return {} if known.issuperset(record) else {key: value for key, value in record.items() if key not in known}


def is_nan(value: object) -> bool:
    """pandas gives NaN for an empty cell."""
    return isinstance(value, float) and isnan(value)


def string(record: Record, key: str) -> str | None:
    value = record.get(key)
    if value is None or isinstance(value, str):
        return value
    if is_nan(value):
        return None
    raise wrong(key, "a string", value)


def required_string(record: Record, key: str) -> str:
    value = record.get(key)
    if isinstance(value, str):
        return value
    raise wrong(key, "a string", value)


def as_name(value: object, key: str) -> str | None:
    """An id or a name, which tools write as a string or a number. Blank is missing."""
    if isinstance(value, str):
        return value if value.strip() else None
    if value is None or is_nan(value):
        return None
    if isinstance(value, float) and isfinite(value):
        return str(int(value) if value.is_integer() else value)
    if hasattr(value, "__index__") and not isinstance(value, bool):
        return str(value)
    raise wrong(key, "a string or a number", value)


def name(record: Record, key: str) -> str | None:
    return as_name(record.get(key), key)


def required_name(record: Record, key: str) -> str:
    value = name(record, key)
    if value is None:
        raise DataError(f'"{key}" is missing or empty.')
    return value


def flag(record: Record, key: str, *, default: bool) -> bool:
    value = record.get(key)
    if value is None or isinstance(value, bool):
        return default if value is None else value
    raise wrong(key, "true or false", value)


def strings(record: Record, key: str) -> tuple[str, ...]:
    values = record.get(key) or ()
    if isinstance(values, list | tuple) and all(isinstance(value, str) for value in values):
        return tuple(values)
    raise wrong(key, "a list of strings", values)


def each(record: Record, key: str, build: Callable[[Record], Item]) -> tuple[Item, ...]:
    values = record.get(key)
    if values is None:
        return ()
    if not isinstance(values, (list, tuple)):
        raise wrong(key, "a list", values)
    items: list[Item] = []
    try:
        for value in values:
            if type(value) is not dict and not isinstance(value, Mapping):
                raise DataError(f"It must be a JSON object, not {shown(value)}.")
            items.append(build(value))
    except DataError as error:
        raise DataError(f'In item {len(items) + 1} of "{key}": {error}') from None
    return tuple(items)

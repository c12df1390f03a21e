"""Results as the values that JSON has."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any


def as_record(value: Any) -> Any:
    """Dataclasses and mappings become dicts and tuples become lists, all the way down."""
    if is_dataclass(value):
        return {field.name: as_record(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, Mapping):
        return {str(key): as_record(item) for key, item in value.items()}
    return [as_record(item) for item in value] if isinstance(value, tuple | list) else value

"""What only TEI needs (headers, ids, pointers to nothing), kept under the key "tei" of a record's `extra`.

Users can edit that key, so what comes back from it is checked.
"""

import re
from collections.abc import Mapping
from typing import Any

from keyquorum.formats.tei.tree import Node, parse_fragment, serialise


def keep(**values: Any) -> dict[str, Any]:
    kept = {name: value for name, value in values.items() if value}
    return {"tei": kept} if kept else {}


def as_text(header: Node) -> str | None:
    return serialise(header) if header.content else None


def _kept(extra: Mapping[str, Any], key: str) -> Any:
    kept = extra.get("tei")
    return kept.get(key) if isinstance(kept, Mapping) else None


def kept_token(extra: Mapping[str, Any], key: str) -> str | None:
    value = _kept(extra, key)
    return value if isinstance(value, str) and re.fullmatch(r"[\w#:/.-]+( #[\w.-]+)*", value) else None


def kept_list(extra: Mapping[str, Any], key: str) -> list[Any]:
    value = _kept(extra, key)
    return list(value) if isinstance(value, list | tuple) else []


def kept_header(extra: Mapping[str, Any], key: str = "header") -> Node | None:
    xml = _kept(extra, key)
    return parse_fragment(xml) if isinstance(xml, str) else None

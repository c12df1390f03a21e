"""What every result can do: print, convert to a dict, and render or save in any format."""

import json
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol

from keyquorum.errors import UsageError
from keyquorum.evaluation.settings import check_choice
from keyquorum.files import PathLike, atomic_write
from keyquorum.reports.model import Report
from keyquorum.reports.renderers import RENDERERS, html

FORMATS = ("json", *RENDERERS)

_EXTENSIONS = {
    ".txt": "table",
    ".json": "json",
    ".csv": "csv",
    ".md": "markdown",
    ".tex": "latex",
    ".html": "html",
    ".htm": "html",
}


class Summary(Protocol):
    def to_dict(self) -> dict[str, Any]: ...


def with_groups(
    overall: dict[str, Any], signature: str, by: str | None, groups: Mapping[str, Summary], warnings: Sequence[str]
) -> dict[str, Any]:
    """The JSON of a result that can be split by sub-collection."""
    parts = [{"group": name, **summary.to_dict()} for name, summary in groups.items()]
    return {"signature": signature, **overall, "by": by, "groups": parts, "warnings": list(warnings)}


class Result(ABC):
    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """The result as its JSON output has it."""

    @abstractmethod
    def _report(self) -> Report: ...

    def render(self, format: str = "table") -> str:
        """The result as table, json, csv, markdown, latex or html."""
        check_choice("format", format, FORMATS)
        if format == "json":
            text = json.dumps(self.to_dict(), ensure_ascii=False, allow_nan=False, indent=2) + "\n"
            return text.encode(errors="backslashreplace").decode()
        return RENDERERS[format](self._report())

    def save(self, path: PathLike, *, format: str | None = None) -> None:
        """Write the result in the format named, or else that of the extension."""
        format = format or _EXTENSIONS.get(Path(path).suffix.lower())
        if format is None:
            raise UsageError(f"Cannot tell the format of {path}. Name it, or use one of: {', '.join(_EXTENSIONS)}.")
        text = self.render(format)
        with atomic_write(path) as file:
            file.write(text.encode())

    def __str__(self) -> str:
        return self.render().rstrip("\n")

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        return html.fragment(self._report())

"""Writing a folder with a file for each document or annotator."""

import re
from hashlib import sha256
from pathlib import Path

from keyquorum.errors import DataError
from keyquorum.formats.reading import DEFAULT_ANNOTATOR, Reading

# Also names that would be hidden, that Windows keeps for itself, or that would be read as gzipped.
_UNSAFE = re.compile(
    r'[\x00-\x1f\x7f<>:"/\\|?*\ud800-\udfff]|^[.~ ]|[. ]$|^_(?=_MACOSX)|^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)).',
    re.IGNORECASE,
)
_MAX_BYTES = 200


def file_name(name: str, losses: Reading) -> str:
    """An id or an annotator as a name that stays inside the folder and is valid on every system."""
    safe = _UNSAFE.sub(lambda match: f"%{ord(match[0]):02X}", name) or "%00"
    if len(data := safe.encode()) > _MAX_BYTES:
        safe = f"{data[: _MAX_BYTES - 17].decode(errors='ignore')}-{sha256(data).hexdigest()[:16]}"
    if safe != name:
        losses.note("Changed", "name", "that a file cannot have", f"{name[:60]} to {safe[:60]}")
    return safe


def annotator_folder(root: Path, annotator: str, losses: Reading) -> Path:
    return root if annotator == DEFAULT_ANNOTATOR else root / file_name(annotator, losses)


def write_new(path: Path, text: str) -> None:
    path.parent.mkdir(exist_ok=True)
    try:
        with path.open("x", encoding="utf-8", errors="replace", newline="") as file:
            file.write(text)
    except FileExistsError:
        raise DataError(f"Two documents would both be written as {path.name}. Give one another id.") from None

"""Pairing files of one opinion (.key, .ann) with their texts, and naming documents after their files."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import takewhile
from pathlib import PurePath
from unicodedata import normalize

from keyquorum.formats.listing import Entry
from keyquorum.formats.reading import DEFAULT_ANNOTATOR, Reading
from keyquorum.formats.registry import stem_of, without_gz
from keyquorum.formats.source import FileError

Opinions = list[tuple[str, Entry]]
"""Annotators with their files."""


def pair_opinions(entries: Sequence[Entry], reading: Reading) -> list[tuple[Entry, Opinions]]:
    """Each file of documents with the opinion files about it. Annotators' copies of one text count once."""
    opinion_files = [entry for entry in entries if entry.format.holds == "opinion"]
    paired: dict[int, tuple[Entry, Opinions]] = {
        id(entry): (entry, []) for entry in entries if entry.format.holds != "opinion"
    }
    if not opinion_files:
        return list(paired.values())
    texts: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        if entry.format.holds == "document":
            texts[_stem(entry)].append(entry)
    originals = {key: value for namesakes in texts.values() for key, value in _originals(namesakes, reading).items()}
    annotators = _annotators(opinion_files)
    for entry in opinion_files:
        nearest = {id(originals[id(text)]) for text in _nearest(entry, texts.get(_stem(entry), []))}
        if len(nearest) == 1:
            paired[nearest.pop()][1].append((annotators[_folder(entry)], entry))
        elif nearest:
            reading.broken(entry.source.name, "Several different texts have this name. Put it beside the right one.")
        else:
            reading.leave_out("opinion file", "with no text of the same name", entry.source.name)
    return [pair for key, pair in paired.items() if originals.get(key, pair[0]) is pair[0]]


def _stem(entry: Entry) -> str:
    return normalize("NFC", stem_of(entry.location)) if entry.location else ""


def _folder(entry: Entry) -> PurePath:
    return entry.source.path.parent if entry.source.path else PurePath()


def _originals(namesakes: list[Entry], reading: Reading) -> dict[int, Entry]:
    """For each text, the first of that name with the same content."""
    if len(namesakes) == 1:
        return {id(namesakes[0]): namesakes[0]}
    firsts: dict[str | int, Entry] = {}
    originals = {}
    for entry in namesakes:
        try:
            content: str | int = entry.source.text(reading.encoding).rstrip()
        except FileError:  # Reported when the document is read.
            content = id(entry)
        originals[id(entry)] = firsts.setdefault(content, entry)
    if len(firsts) > 1:
        reading.note("Kept apart the texts of", "file name", "whose copies differ", namesakes[0].source.name)
    return originals


def _shared_depth(paths: Sequence[Sequence[str]]) -> int:
    return sum(1 for _ in takewhile(lambda names: len(set(names)) == 1, zip(*paths, strict=False)))


def _nearest(opinion: Entry, texts: list[Entry]) -> list[Entry]:
    """The texts beside the opinion file, or else those that share the most folders with it."""

    def closeness(text: Entry) -> tuple[int, bool]:
        own, other = (entry.location.parent.parts if entry.location else () for entry in (opinion, text))
        return _shared_depth([own, other]), own == other

    best = max(map(closeness, texts), default=None)
    return [text for text in texts if closeness(text) == best]


def _annotators(opinion_files: Iterable[Entry]) -> dict[PurePath, str]:
    """An annotator is named after their sub-folder, less the folders that all of them are in."""
    folders = {_folder(entry) for entry in opinion_files}
    shared = _shared_depth([folder.parent.parts for folder in folders])
    return {folder: "/".join(folder.parts[shared:]) or DEFAULT_ANNOTATOR for folder in folders}


def file_names(entries: Sequence[Entry]) -> list[str]:
    """For each file the first of these that no other has: its stem, its path in the folder given, its whole path."""

    def choices(entry: Entry) -> list[str]:
        if entry.source.path is None or entry.location is None:
            return ["stdin"] * 5
        paths = (entry.source.path, entry.location)
        bare = [without_gz(path).with_suffix("").as_posix() for path in paths]
        return [stem_of(entry.location), *bare, *(path.as_posix() for path in paths)]

    options = [choices(entry) for entry in entries]
    counts = [Counter(column) for column in zip(*options, strict=True)]
    return [next((name for name, n in zip(own, counts, strict=True) if n[name] == 1), own[0]) for own in options]

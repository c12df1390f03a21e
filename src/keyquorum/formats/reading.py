"""The options of one reading job, and its account of what it left out."""

import codecs
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypedDict, TypeVar

from keyquorum.errors import DataError, UsageError
from keyquorum.wording import counted, warn

DEFAULT_ANNOTATOR = "annotator"
"""Whose opinion it is when the file does not say."""

Item = TypeVar("Item")

_EXAMPLES = 3


class ReadOptions(TypedDict, total=False):
    """The keyword arguments of the functions that read files."""

    format: str | None
    encoding: str | None
    text_column: str | None
    title_column: str | None
    id_column: str | None
    keyphrase_column: str | None
    annotator_column: str | None
    delimiter: str | None
    keyphrase_separator: str | None
    sheet: str | None
    keep_empty_opinions: bool
    skip_errors: bool


@dataclass(slots=True)
class _Tally:
    count: int = 0
    examples: list[str] = field(default_factory=list)


@dataclass(kw_only=True)
class Reading:
    """What every reader is given: the user's options, and a place to report what it could not use."""

    format: str | None = None
    encoding: str | None = None
    text_column: str | None = None
    title_column: str | None = None
    id_column: str | None = None
    keyphrase_column: str | None = None
    annotator_column: str | None = None
    delimiter: str | None = None
    keyphrase_separator: str | None = None
    sheet: str | None = None
    keep_empty_opinions: bool = False
    skip_errors: bool = False
    _tallies: dict[tuple[str, str, str], _Tally] = field(default_factory=dict, init=False, repr=False)
    _irregularities: dict[str, _Tally] = field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        if self.encoding is not None:
            try:
                b" ".decode(self.encoding, "ignore")
            except (LookupError, UnicodeError):
                raise UsageError(f"There is no encoding {self.encoding!r}. Try utf-8, utf-16 or cp1252.") from None
            self.encoding = codecs.lookup(self.encoding).name
        if self.delimiter in ("\\t", "tab"):
            self.delimiter = "\t"
        if self.delimiter is not None and (len(self.delimiter) != 1 or self.delimiter in '"\r\n'):
            raise UsageError(f"The delimiter must be one character, such as ';' or 'tab', not {self.delimiter!r}.")
        if self.keyphrase_separator == "":
            raise UsageError("The keyphrase separator cannot be empty.")

    def broken(self, where: str, problem: object) -> None:
        """Stop at a record that cannot be read, or count it if errors are to be skipped."""
        if not self.skip_errors:
            raise DataError(f"{where}: {problem}") from None
        self.note("Skipped", "broken record", "", f"{where}: {problem}")

    @contextmanager
    def record(self, where: str) -> Iterator[None]:
        """Treat a DataError in the block as a broken record."""
        try:
            yield
        except DataError as error:
            self.broken(where, error)

    def leave_out(self, noun: str, reason: str, where: str) -> None:
        self.note("Left out", noun, reason, where)

    def note(self, verb: str, noun: str, reason: str, where: str) -> None:
        """Count something for the closing report, which reads "VERB 3 NOUNs REASON"."""
        tally = self._tallies.setdefault((verb, noun, reason), _Tally())
        tally.count += 1
        if tally.count <= _EXAMPLES:
            tally.examples.append(where)

    def irregular(self, kind: str, where: str) -> None:
        """Count something odd that was read all the same."""
        self._irregularities.setdefault(kind, _Tally(examples=[where])).count += 1

    def unless_all_skipped(self, items: Iterable[Item]) -> Iterator[Item]:
        """The items. A job in which every one was skipped has failed, and must not leave an empty result."""
        is_empty = True
        for item in items:
            is_empty = False
            yield item
        if is_empty:
            self.stop_if_skipped()

    def stop_if_skipped(self) -> None:
        if any(verb.startswith("Skipped") for verb, _, _ in self._tallies):
            self.report()
            raise DataError("Nothing is left: every record was skipped, for the reasons in the warning.")

    def report(self) -> None:
        """Warn once for each kind of thing that was left out, with the first few places."""
        tallies, self._tallies = self._tallies, {}
        for (verb, noun, reason), tally in tallies.items():
            summary = f"{verb} {counted(tally.count, noun)} {reason}".rstrip()
            more = [f"and {tally.count - _EXAMPLES:,} more"] if tally.count > _EXAMPLES else []
            warn("\n  ".join([f"{summary}:", *tally.examples, *more]))
        kinds, self._irregularities = self._irregularities, {}
        if kinds:
            lines = [f"{tally.count:>5,} × {kind} ({tally.examples[0]})" for kind, tally in sorted(kinds.items())]
            heading = "The files were read despite these irregularities, each shown with its first place:"
            warn("\n".join([heading, *lines]))

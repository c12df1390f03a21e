"""Showing extracted phrases with their documents, one document at a time."""

from collections.abc import Callable, Iterable, Mapping
from typing import TextIO
from unicodedata import category, east_asian_width

from keyquorum.documents import Document
from keyquorum.errors import UsageError
from keyquorum.formats.explanations import explanation
from keyquorum.formats.json_lines import to_json
from keyquorum.keyphrases import Keyphrase
from keyquorum.runs import Ranking
from keyquorum.text.display import printable

Results = Iterable[tuple[Document, Ranking]]

_TITLE_WIDTH = 100
_WIDEST_ALIGNED = 60


def _width(text: str) -> int:
    """Columns in a terminal."""
    if text.isascii():
        return len(text)
    return sum(2 if east_asian_width(c) in "WF" else 1 for c in text if category(c) not in ("Mn", "Me", "Cf"))


def _heading(document: Document, ranking: Ranking) -> str:
    title = " ".join((document.title or "")[: 4 * _TITLE_WIDTH].split())
    if len(title) > _TITLE_WIDTH:
        title = title[: _TITLE_WIDTH - 1] + "…"
    return printable("  ".join(filter(None, (ranking.id, ranking.lang and f"[{ranking.lang}]", title))))


def _notes(phrase: Keyphrase) -> str:
    return printable("  ".join(filter(None, (phrase.label, phrase.uri, explanation(phrase)))))


def _lines(phrases: tuple[Keyphrase, ...]) -> list[str]:
    texts = [printable(phrase.text) for phrase in phrases]
    widths = list(map(_width, texts))
    scores = ["" if phrase.score is None else f"{phrase.score:.3f}" for phrase in phrases]
    text_width, score_width = min(max(widths), _WIDEST_ALIGNED), max(map(len, scores))
    rank_width = max(4, len(str(len(phrases))))
    return [
        f"{rank:>{rank_width}}  {text}{' ' * (text_width - width)}  {score:>{score_width}}  {_notes(phrase)}".rstrip()
        for rank, (phrase, text, width, score) in enumerate(zip(phrases, texts, widths, scores, strict=True), start=1)
    ]


def _write_table(results: Results, stream: TextIO) -> None:
    gap = ""
    for document, ranking in results:
        lines = _lines(ranking.keyphrases) if ranking.keyphrases else ["      (no keyphrases)"]
        stream.write("\n".join([gap + _heading(document, ranking), *lines, ""]))
        gap = "\n"


def _write_json_lines(results: Results, stream: TextIO) -> None:
    for _, ranking in results:
        stream.write(to_json(ranking.to_dict()) + "\n")


def _write_csv(results: Results, stream: TextIO) -> None:
    from keyquorum.formats.delimited import write_rows
    from keyquorum.formats.run_tables import run_rows

    write_rows(run_rows(ranking for _, ranking in results), stream)


def _write_html(results: Results, stream: TextIO) -> None:
    from keyquorum.formats.results_page import write_page

    write_page(results, stream)


_WRITERS: Mapping[str, Callable[[Results, TextIO], None]] = {
    "table": _write_table,
    "jsonl": _write_json_lines,
    "csv": _write_csv,
    "html": _write_html,
}

RESULT_FORMATS = tuple(_WRITERS)


def write_results(pairs: Results, stream: TextIO, format: str) -> None:
    if format not in _WRITERS:
        raise UsageError(f"There is no format {format!r} for results. Choose from {', '.join(_WRITERS)}.")
    _WRITERS[format](pairs, stream)

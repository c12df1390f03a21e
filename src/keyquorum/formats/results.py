"""Showing extracted phrases with their documents, one document at a time."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from io import StringIO
from itertools import chain
from typing import TextIO
from unicodedata import category, east_asian_width

from keyquorum.documents import Document
from keyquorum.formats.delimited import write_rows
from keyquorum.formats.explanations import explanation
from keyquorum.formats.json_array import write_items
from keyquorum.formats.json_lines import to_json
from keyquorum.formats.run_tables import RUN_HEADER, ranking_rows
from keyquorum.keyphrases import Keyphrase
from keyquorum.runs import Ranking
from keyquorum.text.display import printable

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


def _table_entry(document: Document, ranking: Ranking) -> str:
    lines = _lines(ranking.keyphrases) if ranking.keyphrases else ["      (no keyphrases)"]
    return "\n".join([_heading(document, ranking), *lines, ""])


def _write_table(entries: Iterable[str], stream: TextIO) -> None:
    gap = ""
    for entry in entries:
        stream.write(gap + entry)
        gap = "\n"


def _json_line(_: Document, ranking: Ranking) -> str:
    return to_json(ranking.to_dict()) + "\n"


def _write_lines(entries: Iterable[str], stream: TextIO) -> None:
    for entry in entries:
        stream.write(entry)


def _json_record(_: Document, ranking: Ranking) -> str:
    return to_json(ranking.to_dict())


def _delimited_rows(delimiter: str, _: Document, ranking: Ranking) -> str:
    lines = StringIO(newline="")
    write_rows(ranking_rows(ranking), lines, delimiter)
    return lines.getvalue()


def _write_delimited(delimiter: str, entries: Iterable[str], stream: TextIO) -> None:
    write_rows([RUN_HEADER], stream, delimiter)
    _write_lines(entries, stream)


def _sheet_rows(_: Document, ranking: Ranking) -> str:
    return to_json(list(ranking_rows(ranking)))


def _write_sheet(entries: Iterable[str], stream: TextIO) -> None:
    from keyquorum.formats.xlsx import write_workbook

    write_workbook(chain([RUN_HEADER], chain.from_iterable(map(json.loads, entries))), stream.buffer)


def _html_article(document: Document, ranking: Ranking) -> str:
    from keyquorum.formats.results_page import article

    return article(document, ranking)


def _write_html(entries: Iterable[str], stream: TextIO) -> None:
    from keyquorum.formats.results_page import write_page

    write_page(entries, stream)


def _parquet_row(_: Document, ranking: Ranking) -> str:
    from keyquorum.formats.parquet.writer import row_of

    return row_of(ranking)


def _write_parquet(entries: Iterable[str], stream: TextIO) -> None:
    from keyquorum.formats.parquet.writer import write_run_rows

    write_run_rows(entries, stream.buffer)


@dataclass(frozen=True, slots=True)
class ResultFormat:
    """`render` makes one document's entry, which a worker can do. `write` joins the entries."""

    render: Callable[[Document, Ranking], str]
    write: Callable[[Iterable[str], TextIO], None]


RESULT_FORMATS: Mapping[str, ResultFormat] = {
    "table": ResultFormat(_table_entry, _write_table),
    "jsonl": ResultFormat(_json_line, _write_lines),
    "json": ResultFormat(_json_record, write_items),
    "csv": ResultFormat(partial(_delimited_rows, ","), partial(_write_delimited, ",")),
    "tsv": ResultFormat(partial(_delimited_rows, "\t"), partial(_write_delimited, "\t")),
    "xlsx": ResultFormat(_sheet_rows, _write_sheet),
    "html": ResultFormat(_html_article, _write_html),
    "parquet": ResultFormat(_parquet_row, _write_parquet),
}

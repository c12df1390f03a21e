"""A run as a table, with a row per phrase or per document."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from keyquorum.errors import DataError
from keyquorum.formats.columns import RUN_ROLES, names_one_phrase, plain_name
from keyquorum.formats.explanations import explanation
from keyquorum.formats.fields import shown
from keyquorum.formats.records import ranking_from_record
from keyquorum.formats.source import FileError, Source
from keyquorum.formats.spool import grouped
from keyquorum.formats.tables import Cell, Table, number
from keyquorum.runs import Ranking

RANKINGS_LOSE = ("extra", "spans", "phrase extra")

RUN_HEADER = ("id", "lang", "system", "rank", "keyphrase", "score", "key", "label", "uri", "explanation")


def run_rows(rankings: Iterable[Ranking]) -> Iterator[Sequence[Cell]]:
    yield RUN_HEADER
    for ranking in rankings:
        yield from ranking_rows(ranking)


def ranking_rows(ranking: Ranking) -> Iterator[Sequence[Cell]]:
    """A document with no phrases keeps a row. An unranked run has no ranks."""
    document = (ranking.id, ranking.lang, ranking.system)
    if not ranking.keyphrases:
        yield (*document, *[None] * (len(RUN_HEADER) - len(document)))
    for position, phrase in enumerate(ranking.keyphrases, start=1):
        rank = position if ranking.ranked else None
        yield (*document, rank, phrase.text, phrase.score, phrase.key, phrase.label, phrase.uri, explanation(phrase))


def _keyed_rows(table: Table, source: Source) -> Iterator[tuple[str, Any]]:
    columns = table.columns(RUN_ROLES)
    for role in ("id", "keyphrase"):
        if role not in columns:
            raise FileError(f"A run needs a column called {role}, and this table has {shown(table.header)}.")
    if {"text", "annotator"} <= set(map(plain_name, table.header)):
        raise FileError("This looks like a collection, not a run. `keyquorum extract` makes a run from it.")
    split = table.splitter(columns)
    is_whole = not split.one_phrase and not names_one_phrase(table.header[columns["keyphrase"]])
    layout = {"has_ranks": "rank" in columns, "is_whole": is_whole}
    id = ""
    for place, row in table.rows:
        with table.reading.record(source.at(place)):
            cells = table.cells(row, columns["keyphrase"])
            values = {role: cells[position] for role, position in columns.items() if cells[position].strip()}
            id = values.get("id", id).strip()  # As in a sheet with merged cells.
            if not id:
                raise DataError("The row has no id.")
            details: dict[str, Any] = {role: values.get(role) for role in ("key", "label", "uri")}
            details["score"] = number(values.get("score", ""), "score")
            rank = number(values.get("rank", ""), "rank")
            if "keyphrase" not in values and (details["score"] is not None or rank is not None):
                raise DataError("The row has a rank or score but no keyphrase. Is it a total?")
            phrases = [{"text": text, **details} for text in split(values.get("keyphrase", ""))]
            head = {"id": id, "lang": values.get("lang"), "system": values.get("system")}
            yield id, {"place": place, "head": head, "rank": rank, "phrases": phrases, **layout}


def _ranking(rows: list[dict[str, Any]]) -> Ranking:
    head = rows[0]["head"]
    if len({row["head"]["system"] for row in rows} - {None}) > 1:
        raise DataError(f"The id {shown(head['id'])} has rows of several systems. Put each run in a file of its own.")
    filled = [row for row in rows if row["phrases"]]
    ranks = [row["rank"] for row in filled if row["rank"] is not None]
    if ranks and len(ranks) < len(filled):
        raise DataError(f"Some phrases of the id {shown(head['id'])} have a rank and some have none.")
    distinct = {(row["rank"], row["phrases"][0]["text"]) for row in filled}
    if len(distinct) < len(ranks) or (rows[0]["is_whole"] and len(rows) > 1):
        raise DataError(f"The id {shown(head['id'])} is repeated.")
    phrases = [phrase for row in sorted(filled, key=lambda row: row["rank"] or 0) for phrase in row["phrases"]]
    ranked = bool(ranks) or not filled or not rows[0]["has_ranks"]
    return ranking_from_record({**head, "keyphrases": phrases, "ranked": ranked})


def rankings_in(table: Table, source: Source) -> Iterator[tuple[str, Ranking]]:
    """Phrases go in the order of the rank column, or else of the rows."""
    for rows in grouped(_keyed_rows(table, source)):
        with table.reading.record(source.at(rows[0]["place"])):
            yield rows[0]["place"], _ranking(rows)

"""Remembering and regrouping any number of records in flat memory, with a temporary database."""

import json
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sqlite3 import Connection

_IDS_IN_MEMORY = 200_000


def _temporary_database(schema: str) -> "Connection":
    import sqlite3

    # A stream may be started in one thread and finished in another.
    database = sqlite3.connect("", check_same_thread=False)
    database.executescript(f"PRAGMA journal_mode = OFF; {schema}")
    return database


def _as_key(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


class SeenIds:
    """An exact set of ids, of which only the first stay in memory."""

    def __init__(self) -> None:
        self._first: set[str] = set()
        self._rest: Connection | None = None

    def add(self, id: str) -> bool:
        """False if the id was there already."""
        if id in self._first:
            return False
        if len(self._first) < _IDS_IN_MEMORY:
            self._first.add(id)
            return True
        self._rest = self._rest or _temporary_database("CREATE TABLE ids (id BLOB PRIMARY KEY) WITHOUT ROWID")
        return self._rest.execute("INSERT OR IGNORE INTO ids VALUES (?)", (_as_key(id),)).rowcount == 1

    def close(self) -> None:
        if self._rest:
            self._rest.close()


def grouped(pairs: Iterable[tuple[str, Any]]) -> Iterator[list[Any]]:
    """The JSON values that share a key, however far apart they are, in order of each key's first appearance."""
    from hashlib import blake2b

    schema = """
        CREATE TABLE keys (key BLOB UNIQUE);
        CREATE TABLE items (key BLOB, value TEXT);
        CREATE INDEX by_key ON items (key);
    """
    with closing(_temporary_database(schema)) as database:
        rows = ((blake2b(_as_key(key), digest_size=16).digest(), json.dumps(value)) for key, value in pairs)
        database.executemany("INSERT INTO items VALUES (?, ?)", rows)
        database.execute("INSERT INTO keys SELECT key FROM items GROUP BY key ORDER BY min(rowid)")
        query = "SELECT key, value FROM keys CROSS JOIN items USING (key) ORDER BY keys.rowid, items.rowid"
        for _, group in groupby(database.execute(query), key=itemgetter(0)):
            yield [json.loads(value) for _, value in group]

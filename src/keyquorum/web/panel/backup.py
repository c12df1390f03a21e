"""Backups. One is always a SQLite file, whatever the panel runs on, so it also moves a panel between databases."""

import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path

from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, connection, connections, models, transaction

from keyquorum.errors import DataError
from keyquorum.files import atomic_write
from keyquorum.web.panel import folder
from keyquorum.web.panel.models import Assignment, Job, Panel, Person, Text
from keyquorum.web.panel.transactions import snapshot

# Sessions are left behind: whoever holds a backup should not be logged in by it.
TABLES: tuple[type[models.Model], ...] = (Panel, Person, Text, Job, Assignment)
_COPY = "copy"
_ROWS_AT_ONCE = 200


def back_up(output: Path) -> None:
    """Write the open panel as it is at one moment, while it goes on serving."""
    with _scratch_database() as path:
        folder.migrate(output, _COPY)
        with snapshot(), transaction.atomic(using=_COPY):
            _copy(DEFAULT_DB_ALIAS, _COPY)
        folder.disconnect(_COPY)
        with closing(sqlite3.connect(path)) as copy:
            copy.execute("PRAGMA journal_mode=DELETE")
        with path.open("rb") as source, atomic_write(output) as file:
            if Path(file.name).is_file():
                Path(file.name).chmod(0o600)
            shutil.copyfileobj(source, file)


def restore(backup: Path, into: Path, url: str | None = None) -> None:
    folder.refuse_existing(into)
    if backup.with_name(f"{backup.name}-wal").exists():
        raise DataError(f"{backup} is a panel's own database, and only part of it. Run `keyquorum panel backup` first.")
    # Bringing an old backup up to date must not change the backup itself.
    with _scratch_database() as path:
        shutil.copyfile(backup, path)
        with folder.database_errors(backup):
            if not folder.holds_panel(_COPY):
                raise DataError(f"{backup} is not a backup of a panel. `keyquorum panel backup` writes one.")
            folder.migrate(backup, _COPY)
        with folder.new_panel(into, url), connection.cursor() as cursor:
            _copy(_COPY, DEFAULT_DB_ALIAS)
            for statement in connection.ops.sequence_reset_sql(no_style(), list(TABLES)):
                cursor.execute(statement)


@contextmanager
def _scratch_database() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, folder.SQLITE_FILE)
        folder.connect(folder.sqlite(path), _COPY)
        try:
            yield path
        finally:
            folder.disconnect(_COPY)
            del connections.settings[_COPY]


def _copy(source: str, destination: str) -> None:
    for table in TABLES:
        rows = table._default_manager.using(source).order_by("pk").iterator(_ROWS_AT_ONCE)
        while batch := list(islice(rows, _ROWS_AT_ONCE)):
            table._default_manager.using(destination).bulk_create(batch)

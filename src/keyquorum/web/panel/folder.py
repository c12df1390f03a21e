"""A panel's folder, which holds its SQLite database or the URL of its PostgreSQL one."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import dj_database_url
from django.db import DEFAULT_DB_ALIAS, Error, connections
from django.db.migrations.executor import MigrationExecutor

from keyquorum.errors import DataError, UsageError
from keyquorum.extras import require
from keyquorum.web.panel import settings

SQLITE_FILE = "panel.sqlite3"
URL_FILE = "database.url"

Database = dict[str, Any]


def sqlite(path: Path) -> Database:
    # IMMEDIATE takes the write lock at BEGIN, where SQLite waits for it. Taken later, it fails at once as "locked".
    pragmas = "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL"
    options = {"transaction_mode": "IMMEDIATE", "timeout": 60, "init_command": pragmas}
    return {"ENGINE": "django.db.backends.sqlite3", "NAME": str(path.resolve()), "OPTIONS": options}


def postgres(url: str) -> Database:
    problem = "The database must be given like postgresql://user:password@host/name. Leave it out to use SQLite."
    if not url.startswith(("postgres://", "postgresql://")):
        raise UsageError(problem)
    require("postgres", "psycopg")
    try:
        database = dict(dj_database_url.parse(url, conn_health_checks=True))
    except ValueError:
        raise UsageError(problem) from None
    if not database["NAME"]:
        raise UsageError(problem)
    return database


def connect(database: Database, alias: str = DEFAULT_DB_ALIAS) -> None:
    """Point one of Django's connections at a database."""
    settings.set_up()
    disconnect(alias)
    complete = connections.configure_settings({DEFAULT_DB_ALIAS: {**database, "CONN_MAX_AGE": None}})
    connections.settings[alias] = complete[DEFAULT_DB_ALIAS]


def disconnect(alias: str = DEFAULT_DB_ALIAS) -> None:
    for connection in connections.all(initialized_only=True):
        if connection.alias == alias:
            connection.close()
            del connections[alias]


def migrate(name: Path, alias: str = DEFAULT_DB_ALIAS) -> None:
    executor = MigrationExecutor(connections[alias])
    if any(app == "panel" for app, _ in executor.loader.applied_migrations.keys() - executor.loader.graph.nodes.keys()):
        raise DataError(f"{name} was written by a later version of Keyquorum. Upgrade Keyquorum to open it.")
    latest = executor.loader.graph.leaf_nodes()
    if executor.migration_plan(latest):
        executor.migrate(latest)


def holds_panel(alias: str = DEFAULT_DB_ALIAS) -> bool:
    from keyquorum.web.panel.models import Panel

    tables = connections[alias].introspection.table_names()
    return Panel._meta.db_table in tables and Panel.objects.using(alias).exists()


@contextmanager
def database_errors(name: Path) -> Iterator[None]:
    try:
        yield
    except Error as error:
        raise DataError(f"Cannot use the database of {name}: {' '.join(str(error).split())}") from error


@contextmanager
def open_panel(folder: Path) -> Iterator[None]:
    """Work on an existing panel, bringing its tables up to date first."""
    if (folder / URL_FILE).is_file():
        connect(postgres((folder / URL_FILE).read_text(encoding="utf-8").strip()))
    elif (folder / SQLITE_FILE).is_file():
        connect(sqlite(folder / SQLITE_FILE))
    else:
        raise DataError(f"There is no panel in {folder}. Make one with: keyquorum panel create {folder} INPUT")
    from keyquorum.web.panel.models import Panel

    try:
        with database_errors(folder):
            if not holds_panel():
                raise DataError(f"The database of {folder} holds no panel. Restore a backup into a new folder.")
            migrate(folder)
            panel = Panel.objects.get()
            settings.use_secret(panel.secret, panel.tag)
            yield
    finally:
        disconnect()


def refuse_existing(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file. Name the panel's folder first: it is made if it does not exist.")
    if (folder / SQLITE_FILE).exists() or (folder / URL_FILE).exists():
        raise UsageError(f"There is already a panel in {folder}. Name a new folder, or use `keyquorum panel add`.")


@contextmanager
def new_panel(folder: Path, url: str | None = None) -> Iterator[None]:
    """Make the folder and empty tables, to be filled in one transaction. After an error there is no panel."""
    from django.db import transaction

    refuse_existing(folder)
    # The file gets its name only when it is whole, so not even a kill leaves half a panel.
    partial = folder / f".panel-{secrets.token_hex(4)}.partial"
    database = postgres(url) if url else sqlite(partial)
    made = not folder.exists()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        with os.fdopen(os.open(partial, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600), "w", encoding="utf-8") as file:
            file.write(f"{url}\n" if url else "")
        connect(database)
        with database_errors(folder):
            if holds_panel():
                raise UsageError("That database already holds a panel. Give each panel an empty database of its own.")
            migrate(folder)
            with transaction.atomic():
                yield
        disconnect()
        partial.rename(folder / (URL_FILE if url else SQLITE_FILE))
    finally:
        disconnect()
        partial.unlink(missing_ok=True)
        if made and not any(folder.iterdir()):
            folder.rmdir()

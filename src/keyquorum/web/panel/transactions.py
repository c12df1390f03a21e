"""The two kinds of transaction. Both behave alike on SQLite and PostgreSQL."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction

from keyquorum.web.panel.models import Panel

# SQLite waits for its lock by sleeping and retrying, so threads do better to queue here.
_one_thread = threading.RLock()


@contextmanager
def writing() -> Iterator[Panel]:
    """Be the only writer, in any process, so that what is read stays true until the commit. Keep the block short."""
    with _one_thread, transaction.atomic():
        yield Panel.objects.select_for_update().get()


@contextmanager
def snapshot() -> Iterator[None]:
    """Read the database as it is at one moment, without holding up any writer."""
    begin = {"sqlite": "BEGIN DEFERRED", "postgresql": "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"}
    with connection.cursor() as cursor:
        cursor.execute(begin[connection.vendor])
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")

"""Exports and backups."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from keyquorum.cli.outputs import refuse_overwriting
from keyquorum.cli.panel.opening import opened, require_web
from keyquorum.cli.panel.options import Database, Folder, option
from keyquorum.cli.terminal import say


def protect_database(folder: Path, output: str | Path) -> None:
    refuse_overwriting(output, [*folder.glob("panel.sqlite3*"), folder / "database.url"])


def export(
    folder: Folder,
    output: Annotated[str, option("PATH", "A file, a new folder, or - for standard output.", "--output", "-o")] = "-",
    format: Annotated[
        str | None,
        option("FORMAT", "jsonl, csv, tei or another of `convert`. Default: by extension.", "--format", "-f"),
    ] = None,
    exclude: Annotated[list[str] | None, option("NAME", "Leave out this person's work. Repeatable.")] = None,
    panel_only: Annotated[
        bool, typer.Option("--panel-only", help="Leave out imported opinions and judgements.")
    ] = False,
    surplus: Annotated[
        bool, typer.Option("--surplus", help="Include work finished after a document was full.")
    ] = False,
) -> None:
    """Write the finished work as a collection, with pseudonyms for names."""
    protect_database(folder, output)
    with opened(folder):
        from keyquorum.web.panel import exporting, people

        excluded = [people.named(name) for name in exclude or ()]
        choices = exporting.Choices(exclude=excluded, panel_only=panel_only, surplus=surplus)
        say(str(exporting.export(output, format, choices)))


def backup(folder: Folder, output: Annotated[Path, option("FILE", "The file to write.", "--output", "-o")]) -> None:
    """Copy the whole panel to one file. Safe while the panel is serving."""
    protect_database(folder, output)
    with opened(folder):
        from keyquorum.web.panel.backup import back_up

        back_up(output)
    say(f"Wrote {output}. To restore it: keyquorum panel restore NEW_DIR {shlex.quote(str(output))}")


def restore(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new folder for the panel.")],
    file: Annotated[Path, typer.Argument(metavar="BACKUP", help="A file that `panel backup` wrote.")],
    database: Database = None,
) -> None:
    """Make a panel from a backup. Links and passwords work as before."""
    require_web()
    from keyquorum.web.panel.settings import set_up

    set_up()
    from keyquorum.web.panel import backup

    backup.restore(file, folder, database)
    say(f"Restored the panel in {folder}.")

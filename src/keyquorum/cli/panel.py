"""`keyquorum panel`. Modules that use the database are imported once a panel is open."""

import shlex
from contextlib import AbstractContextManager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from keyquorum.cli.inputs import Reader, with_reading_options
from keyquorum.cli.outputs import refuse_overwriting
from keyquorum.cli.terminal import progress, say
from keyquorum.errors import UsageError
from keyquorum.extras import require
from keyquorum.text.display import printable

if TYPE_CHECKING:
    from keyquorum.web.panel.people import Invitation

LOCAL = "http://127.0.0.1:8000"

command = typer.Typer(help="Run a site where readers mark keyphrases and experts judge them.", no_args_is_help=True)


class Role(StrEnum):
    ANNOTATOR = "annotator"
    JUDGE = "judge"
    ORGANISER = "organiser"


def _option(metavar: str, help: str, *flags: str, **more: Any) -> Any:
    return typer.Option(*flags, metavar=metavar, help=help, **more)


def _setting(help: str) -> Any:
    return _option("N", help, min=0, rich_help_panel="Settings")


Folder = Annotated[Path, typer.Argument(metavar="DIR", help="The panel's folder.")]
Inputs = typer.Argument(metavar="INPUT...", help="Files, folders, or - for standard input.")
Runs = Annotated[list[str] | None, _option("FILE", "A system's run, to put before judges. Repeatable.", "--run")]
Lang = Annotated[str | None, _option("LANG", "The documents' language. Default: their own, else detected.", "--lang")]
Top = Annotated[int | None, _option("K", "Judge only the first K phrases of each --run.", min=1)]
BaseUrl = Annotated[str, _option("URL", "The address at which people reach the panel.")]
Database = Annotated[
    str | None,
    _option("URL", "An empty PostgreSQL database. Default: SQLite in DIR.", envvar="KEYQUORUM_PANEL_DATABASE"),
]
Title = Annotated[
    str | None, _option("TEXT", "The name at the top of each page.", "--title", rich_help_panel="Settings")
]
Overlap = Annotated[int | None, _setting("Opinions wanted per document. At first 10.")]
Judges = Annotated[int | None, _setting("Judges wanted per document. At first 3.")]
Comparisons = Annotated[int | None, _setting("Side-by-side verdicts wanted per document. At first 3.")]
Quota = Annotated[int | None, _setting("Documents per person in all; 0 for no limit, as at first.")]
RoundQuota = Annotated[int | None, _setting("Documents per person in a round; 0 for no limit. At first 140.")]
HoldMinutes = Annotated[int | None, _setting("Idle minutes before work goes to someone else. At first 60.")]
Milestones = Annotated[
    str | None, _option("N,N", "Counts that earn a code. At first 60,100,140.", rich_help_panel="Settings")
]

# Each option's name in the settings form.
_SETTINGS = {
    "title": "name",
    "overlap": "annotate_target",
    "judges": "judge_target",
    "comparisons": "compare_target",
    "quota": "person_quota",
    "round_quota": "round_quota",
    "milestones": "milestones",
    "hold_minutes": "hold_minutes",
    "paused": "paused",
}


def _changes(**options: object) -> dict[str, object]:
    given = {_SETTINGS[name]: value for name, value in options.items() if value is not None}
    return {name: (value or None) if name.endswith("quota") else value for name, value in given.items()}


def _require_web() -> None:
    require("web", "django", "dj_database_url", "pydantic", "waitress", "whitenoise")


def _open(folder: Path) -> AbstractContextManager[None]:
    _require_web()
    from keyquorum.web.panel.folder import open_panel

    return open_panel(folder)


def _address(base_url: str) -> str:
    _require_web()
    from keyquorum.web.panel.settings import Address

    return str(Address.parse(base_url))


def _print_login(invitation: "Invitation", address: str) -> None:
    print(f"Login page: {address}/login/\nUsername: {invitation.name}\nPassword: {invitation.password}")
    print(f"Or log in with this link: {invitation.link(address)}", flush=True)


def _protect(folder: Path, output: str | Path) -> None:
    refuse_overwriting(output, [*folder.glob("panel.sqlite3*"), folder / "database.url"])


@command.command()
@with_reading_options
def create(
    reader: Reader,
    folder: Folder,
    inputs: Annotated[list[str], Inputs],
    runs: Runs = None,
    lang: Lang = None,
    top: Top = None,
    database: Database = None,
    base_url: BaseUrl = LOCAL,
    title: Title = None,
    overlap: Overlap = None,
    judges: Judges = None,
    comparisons: Comparisons = None,
    quota: Quota = None,
    round_quota: RoundQuota = None,
    milestones: Milestones = None,
    hold_minutes: HoldMinutes = None,
) -> None:
    """Make a panel from documents, and print the organiser's login."""
    address = _address(base_url)
    from keyquorum.web.panel.folder import new_panel

    targets = _changes(title=title, overlap=overlap, judges=judges, comparisons=comparisons)
    limits = _changes(quota=quota, round_quota=round_quota, milestones=milestones, hold_minutes=hold_minutes)
    with new_panel(folder, database):
        from keyquorum.web.panel import administration, importing

        organiser = administration.found(printable(folder.resolve().name), targets | limits)
        documents = progress(reader.stream(inputs), "Reading")
        imported = importing.add(documents, [reader.read_run(run) for run in runs or ()], lang=lang, top=top)
        administration.refuse_empty()
    say(f"{imported} Keep the organiser's login, which is shown only now:")
    _print_login(organiser, address)
    name = shlex.quote(str(folder))
    judging = f"\n  keyquorum panel invite {name} --count 3 --role judge" if imported.runs else ""
    say(f"Next:\n  keyquorum panel invite {name} --count 10{judging}\n  keyquorum panel serve {name}")


@command.command()
@with_reading_options
def add(
    reader: Reader,
    folder: Folder,
    inputs: Annotated[list[str] | None, Inputs] = None,
    runs: Runs = None,
    lang: Lang = None,
    top: Top = None,
    id_prefix: Annotated[str, _option("TEXT", "Put this before each id, in the documents and the runs.")] = "",
) -> None:
    """Add documents or runs. Safe while the panel is serving."""
    if not inputs and not runs:
        raise UsageError("Give documents to add, or a run with --run.")
    with _open(folder):
        from keyquorum.web.panel import importing

        documents = progress(reader.stream(inputs), "Reading") if inputs else ()
        systems = [reader.read_run(run) for run in runs or ()]
        say(str(importing.add(documents, systems, lang=lang, top=top, id_prefix=id_prefix)))


@command.command()
def invite(
    folder: Folder,
    count: Annotated[int, _option("N", "How many people.", min=1)] = 1,
    role: Annotated[
        Role, typer.Option(help="Annotators mark phrases; judges score and compare runs.")
    ] = Role.ANNOTATOR,
    base_url: BaseUrl = LOCAL,
    names: Annotated[
        list[str] | None, _option("NAME", "A name, which is never exported. Repeatable.", "--name")
    ] = None,
    quota: Annotated[int | None, _option("N", "Documents in all for each of these people.", min=1)] = None,
    passwords: Annotated[bool, typer.Option("--passwords", help="Add a name and password to each line.")] = False,
) -> None:
    """Print personal links, one a line."""
    address = _address(base_url)
    with _open(folder):
        from keyquorum.web.panel import administration, people

        invitations = people.invite(role.value, count, names=names or (), quota=quota, passwords=passwords)
        for each in invitations:
            print(each.link(address), *((each.name, each.password) if passwords else ()), sep="\t", flush=True)
        who = " to ".join(dict.fromkeys([invitations[0].name, invitations[-1].name]))
        say(f"Invited {who} as {role.value}{'s' * (len(invitations) > 1)}. Links are shown only now.")
        if advice := administration.staffing_advice():
            say(advice)


@command.command()
def serve(
    folder: Folder,
    port: Annotated[int, _option("P", "0 picks a free port.", min=0, max=65535)] = 8000,
    host: Annotated[str, _option("ADDRESS", "The address to listen on.")] = "127.0.0.1",
    base_url: Annotated[str | None, _option("URL", "The public address, when behind a proxy.")] = None,
    proxy: Annotated[str, _option("ADDRESS", "With --base-url: the proxy whose headers are believed.")] = "127.0.0.1",
) -> None:
    """Serve the panel until interrupted."""
    with _open(folder):
        from keyquorum.web.panel import serving

        serving.serve(host, port, base_url, proxy, lambda url: say(f"Serving on {url} (Ctrl-C stops it)"))


@command.command()
def export(
    folder: Folder,
    output: Annotated[str, _option("PATH", "A file, a new folder, or - for standard output.", "--output", "-o")] = "-",
    format: Annotated[
        str | None,
        _option("FORMAT", "jsonl, csv, tei or another of `convert`. Default: by extension.", "--format", "-f"),
    ] = None,
    exclude: Annotated[list[str] | None, _option("NAME", "Leave out this person's work. Repeatable.")] = None,
    panel_only: Annotated[
        bool, typer.Option("--panel-only", help="Leave out imported opinions and judgements.")
    ] = False,
    surplus: Annotated[
        bool, typer.Option("--surplus", help="Include work finished after a document was full.")
    ] = False,
) -> None:
    """Write the finished work as a collection, with pseudonyms for names."""
    _protect(folder, output)
    with _open(folder):
        from keyquorum.web.panel import exporting, people

        excluded = [people.named(name) for name in exclude or ()]
        choices = exporting.Choices(exclude=excluded, panel_only=panel_only, surplus=surplus)
        say(str(exporting.export(output, format, choices)))


@command.command()
def backup(folder: Folder, output: Annotated[Path, _option("FILE", "The file to write.", "--output", "-o")]) -> None:
    """Copy the whole panel to one file. Safe while the panel is serving."""
    _protect(folder, output)
    with _open(folder):
        from keyquorum.web.panel.backup import back_up

        back_up(output)
    say(f"Wrote {output}. To restore it: keyquorum panel restore NEW_DIR {shlex.quote(str(output))}")


@command.command()
def restore(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new folder for the panel.")],
    file: Annotated[Path, typer.Argument(metavar="BACKUP", help="A file that `panel backup` wrote.")],
    database: Database = None,
) -> None:
    """Make a panel from a backup. Links and passwords work as before."""
    _require_web()
    from keyquorum.web.panel.settings import set_up

    set_up()
    from keyquorum.web.panel import backup

    backup.restore(file, folder, database)
    say(f"Restored the panel in {folder}.")


@command.command()
def reset(
    folder: Folder,
    name: Annotated[str, typer.Argument(metavar="[NAME]", help="Whose access to reset.")] = "organiser",
    base_url: BaseUrl = LOCAL,
) -> None:
    """Print a new password and link for someone who lost theirs. The old ones stop working."""
    address = _address(base_url)
    with _open(folder):
        from keyquorum.web.panel import people

        _print_login(people.reset(people.named(name)), address)


@command.command()
def revoke(folder: Folder, name: Annotated[str, typer.Argument(metavar="NAME", help="A name or pseudonym.")]) -> None:
    """End someone's access at once. Their finished work is kept, and `reset` lets them back in."""
    with _open(folder):
        from keyquorum.web.panel import people

        people.set_revoked(people.named(name), True)
    say(f"{name} can no longer log in.")


@command.command("people")
def list_people(folder: Folder) -> None:
    """List everyone, separated by tabs: name, pseudonym, role, documents finished, status."""
    with _open(folder):
        from keyquorum.web.panel import administration

        for row in administration.roster():
            print(*row, sep="\t")


@command.command()
def settings(
    folder: Folder,
    title: Title = None,
    overlap: Overlap = None,
    judges: Judges = None,
    comparisons: Comparisons = None,
    quota: Quota = None,
    round_quota: RoundQuota = None,
    milestones: Milestones = None,
    hold_minutes: HoldMinutes = None,
    paused: Annotated[bool | None, typer.Option("--pause/--resume", help="Stop or start handing out work.")] = None,
    new_round: Annotated[bool, typer.Option("--new-round", help="Renew everyone's quota and milestones.")] = False,
) -> None:
    """Change the settings, and print them. Safe while the panel is serving."""
    targets = _changes(title=title, overlap=overlap, judges=judges, comparisons=comparisons, paused=paused)
    limits = _changes(quota=quota, round_quota=round_quota, milestones=milestones, hold_minutes=hold_minutes)
    with _open(folder):
        from keyquorum.web.panel import administration

        panel = administration.change_settings(targets | limits)
        print(f"round: {administration.start_round() if new_round else panel.round}")
        for option, name in _SETTINGS.items():
            value = getattr(panel, name)
            print(printable(f"{option.replace('_', '-')}: {'no limit' if value is None else value}"))

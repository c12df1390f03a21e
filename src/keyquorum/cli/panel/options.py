"""The options that several of the panel's commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer

LOCAL = "http://127.0.0.1:8000"


def option(metavar: str, help: str, *flags: str, **more: Any) -> Any:
    return typer.Option(*flags, metavar=metavar, help=help, **more)


def _setting(help: str) -> Any:
    return option("N", help, min=0, rich_help_panel="Settings")


Folder = Annotated[Path, typer.Argument(metavar="DIR", help="The panel's folder.")]
Inputs = typer.Argument(metavar="INPUT...", help="Files, folders, or - for standard input.")
Runs = Annotated[list[str] | None, option("FILE", "A system's run, to put before judges. Repeatable.", "--run")]
Lang = Annotated[str | None, option("LANG", "The documents' language. Default: their own, else detected.", "--lang")]
Top = Annotated[int | None, option("K", "Judge only the first K phrases of each --run.", min=1)]
BaseUrl = Annotated[str, option("URL", "The address at which people reach the panel.")]
Database = Annotated[
    str | None,
    option("URL", "An empty PostgreSQL database. Default: SQLite in DIR.", envvar="KEYQUORUM_PANEL_DATABASE"),
]
Title = Annotated[
    str | None, option("TEXT", "The name at the top of each page.", "--title", rich_help_panel="Settings")
]
Overlap = Annotated[int | None, _setting("Opinions wanted per document. At first 10.")]
Judges = Annotated[int | None, _setting("Judges wanted per document. At first 3.")]
Comparisons = Annotated[int | None, _setting("Side-by-side verdicts wanted per document. At first 3.")]
Quota = Annotated[int | None, _setting("Documents per person in all; 0 for no limit, as at first.")]
RoundQuota = Annotated[int | None, _setting("Documents per person in a round; 0 for no limit. At first 140.")]
HoldMinutes = Annotated[int | None, _setting("Idle minutes before work goes to someone else. At first 60.")]
Milestones = Annotated[
    str | None, option("N,N", "Counts that earn a code. At first 60,100,140.", rich_help_panel="Settings")
]

# Each option's name in the settings form.
SETTINGS = {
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


def setting_changes(**options: object) -> dict[str, object]:
    given = {SETTINGS[name]: value for name, value in options.items() if value is not None}
    return {name: (value or None) if name.endswith("quota") else value for name, value in given.items()}

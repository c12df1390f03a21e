"""Putting documents and runs into a panel."""

import shlex
from typing import Annotated

from keyquorum.cli.inputs import Reader, with_reading_options
from keyquorum.cli.panel.opening import checked_address, opened, print_login
from keyquorum.cli.panel.options import (
    LOCAL,
    BaseUrl,
    Comparisons,
    Database,
    Folder,
    HoldMinutes,
    Inputs,
    Judges,
    Lang,
    Milestones,
    Overlap,
    Quota,
    RoundQuota,
    Runs,
    Title,
    Top,
    option,
    setting_changes,
)
from keyquorum.cli.terminal import progress, say
from keyquorum.errors import UsageError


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
    address = checked_address(base_url)
    from keyquorum.web.panel.folder import new_panel

    targets = setting_changes(title=title, overlap=overlap, judges=judges, comparisons=comparisons)
    limits = setting_changes(quota=quota, round_quota=round_quota, milestones=milestones, hold_minutes=hold_minutes)
    with new_panel(folder, database):
        from keyquorum.web.panel import administration, importing

        organiser = administration.found(folder.resolve().name, targets | limits)
        documents = progress(reader.stream(inputs), "Reading")
        imported = importing.add(documents, [reader.read_run(run) for run in runs or ()], lang=lang, top=top)
        administration.refuse_empty()
    say(f"{imported} Keep the organiser's login, which is shown only now:")
    print_login(organiser, address)
    # The panel does not store its address, so the next commands need it too.
    where = shlex.join([str(folder), *(["--base-url", address] if address != LOCAL else [])])
    judging = f"\n  keyquorum panel invite {where} --count 3 --role judge" if imported.runs else ""
    say(f"Next:\n  keyquorum panel invite {where} --count 10{judging}\n  keyquorum panel serve {where}")


@with_reading_options
def add(
    reader: Reader,
    folder: Folder,
    inputs: Annotated[list[str] | None, Inputs] = None,
    runs: Runs = None,
    lang: Lang = None,
    top: Top = None,
    id_prefix: Annotated[str, option("TEXT", "Put this before each id, in the documents and the runs.")] = "",
) -> None:
    """Add documents or runs. Safe while the panel is serving."""
    if not inputs and not runs:
        raise UsageError("Give documents to add, or a run with --run.")
    with opened(folder):
        from keyquorum.web.panel import importing

        documents = progress(reader.stream(inputs), "Reading") if inputs else ()
        systems = [reader.read_run(run) for run in runs or ()]
        say(str(importing.add(documents, systems, lang=lang, top=top, id_prefix=id_prefix)))

"""Serving a panel and changing its settings."""

from typing import Annotated

import typer

from keyquorum.cli.panel.opening import opened
from keyquorum.cli.panel.options import (
    SETTINGS,
    Comparisons,
    Folder,
    HoldMinutes,
    Judges,
    Milestones,
    Overlap,
    Quota,
    RoundQuota,
    Title,
    option,
    setting_changes,
)
from keyquorum.cli.terminal import say


def serve(
    folder: Folder,
    port: Annotated[int, option("P", "0 picks a free port.", min=0, max=65535)] = 8000,
    host: Annotated[str, option("ADDRESS", "The address to listen on.")] = "127.0.0.1",
    base_url: Annotated[str | None, option("URL", "The public address, when behind a proxy.")] = None,
    proxy: Annotated[str, option("ADDRESS", "With --base-url: the proxy whose headers are believed.")] = "127.0.0.1",
) -> None:
    """Serve the panel until interrupted."""
    with opened(folder):
        from keyquorum.web.panel import serving

        serving.serve(host, port, base_url, proxy, lambda url: say(f"Serving on {url} (Ctrl-C stops it)"))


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
    targets = setting_changes(title=title, overlap=overlap, judges=judges, comparisons=comparisons, paused=paused)
    limits = setting_changes(quota=quota, round_quota=round_quota, milestones=milestones, hold_minutes=hold_minutes)
    with opened(folder):
        from keyquorum.web.panel import administration

        panel = administration.change_settings(targets | limits)
        print(f"round: {administration.start_round() if new_round else panel.round}")
        for flag, name in SETTINGS.items():
            print(f"{flag.replace('_', '-')}: {_shown(getattr(panel, name))}")


def _shown(value: object) -> object:
    if isinstance(value, list):
        return ",".join(map(str, value)) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "no limit" if value is None else value

"""Who may work on a panel."""

from enum import StrEnum
from typing import Annotated

import typer

from keyquorum.cli.panel.opening import checked_address, opened, print_login
from keyquorum.cli.panel.options import LOCAL, BaseUrl, Folder, option
from keyquorum.cli.terminal import say


class Role(StrEnum):
    ANNOTATOR = "annotator"
    JUDGE = "judge"
    ORGANISER = "organiser"


def invite(
    folder: Folder,
    count: Annotated[int, option("N", "How many people.", min=1)] = 1,
    role: Annotated[
        Role, typer.Option(help="Annotators mark phrases; judges score and compare runs.")
    ] = Role.ANNOTATOR,
    base_url: BaseUrl = LOCAL,
    names: Annotated[list[str] | None, option("NAME", "A name, which is never exported. Repeatable.", "--name")] = None,
    quota: Annotated[int | None, option("N", "Documents in all for each of these people.", min=1)] = None,
    passwords: Annotated[bool, typer.Option("--passwords", help="Add a name and password to each line.")] = False,
) -> None:
    """Print personal links, one a line."""
    address = checked_address(base_url)
    with opened(folder):
        from keyquorum.web.panel import administration, people

        invitations = people.invite(role.value, count, names=names or (), quota=quota, passwords=passwords)
        for each in invitations:
            print(each.link(address), *((each.name, each.password) if passwords else ()), sep="\t", flush=True)
        who = " to ".join(dict.fromkeys([invitations[0].name, invitations[-1].name]))
        say(f"Invited {who} as {role.value}{'s' * (len(invitations) > 1)}. Links are shown only now.")
        if advice := administration.staffing_advice():
            say(advice)


def reset(
    folder: Folder,
    name: Annotated[str, typer.Argument(metavar="[NAME]", help="Whose access to reset.")] = "organiser",
    base_url: BaseUrl = LOCAL,
) -> None:
    """Print a new password and link for someone who lost theirs. The old ones stop working."""
    address = checked_address(base_url)
    with opened(folder):
        from keyquorum.web.panel import people

        print_login(people.reset(people.named(name)), address)


def revoke(folder: Folder, name: Annotated[str, typer.Argument(metavar="NAME", help="A name or pseudonym.")]) -> None:
    """End someone's access at once. Their finished work is kept, and `reset` lets them back in."""
    with opened(folder):
        from keyquorum.web.panel import people

        people.set_revoked(people.named(name), True)
    say(f"{name} can no longer log in.")


def list_people(folder: Folder) -> None:
    """List everyone, separated by tabs: name, pseudonym, role, documents finished, status."""
    with opened(folder):
        from keyquorum.web.panel import administration

        for row in administration.roster():
            print(*row, sep="\t")

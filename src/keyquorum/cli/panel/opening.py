"""Getting into a panel, which needs the `web` extra."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING

from keyquorum.extras import require

if TYPE_CHECKING:
    from keyquorum.web.panel.people import Invitation


def require_web() -> None:
    require("web", "django", "dj_database_url", "pydantic", "waitress", "whitenoise")


def opened(folder: Path) -> AbstractContextManager[None]:
    require_web()
    from keyquorum.web.panel.folder import open_panel

    return open_panel(folder)


def checked_address(base_url: str) -> str:
    require_web()
    from keyquorum.web.panel.settings import Address

    return str(Address.parse(base_url))


def print_login(invitation: "Invitation", address: str) -> None:
    print(f"Login page: {address}/login/\nUsername: {invitation.name}\nPassword: {invitation.password}")
    print(f"Or log in with this link: {invitation.link(address)}", flush=True)

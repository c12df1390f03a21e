"""The kinds of work. A new one is a module here, a template and a script."""

from keyquorum.web.panel.models import Kind
from keyquorum.web.panel.tasks.annotating import Annotating
from keyquorum.web.panel.tasks.base import Task
from keyquorum.web.panel.tasks.comparing import Comparing
from keyquorum.web.panel.tasks.judging import Judging

TASKS: dict[str, Task] = {Kind.ANNOTATE: Annotating(), Kind.JUDGE: Judging(), Kind.COMPARE: Comparing()}


def kinds_for(role: str) -> list[Kind]:
    return [Kind(kind) for kind, task in TASKS.items() if task.role == role]

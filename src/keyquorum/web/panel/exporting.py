"""The panel's work as a collection."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby

from keyquorum.documents import Document
from keyquorum.files import PathLike
from keyquorum.formats.records import document_from_record
from keyquorum.formats.writing import write_documents
from keyquorum.web.panel.models import FINISHED, Assignment, Kind, Person, State, Text
from keyquorum.web.panel.tasks import TASKS
from keyquorum.web.panel.tasks.base import with_notes
from keyquorum.web.panel.transactions import snapshot
from keyquorum.wording import counted

_TEXTS_AT_ONCE = 100
_NOUNS = {Kind.ANNOTATE: "opinion", Kind.JUDGE: "judgement", Kind.COMPARE: "comparison"}
_UNFINISHED = {
    State.OPEN: "unfinished, still in progress",
    State.LAPSED: "unfinished and abandoned",
    State.SKIPPED: "skipped",
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Choices:
    exclude: Collection[Person] = ()
    panel_only: bool = False
    surplus: bool = False


@dataclass(slots=True)
class Exported:
    documents: int = 0
    untouched: int = 0
    imported_opinions: int = 0
    written: Counter[str] = field(default_factory=Counter)
    left_out: Counter[tuple[str, str]] = field(default_factory=Counter)

    def __str__(self) -> str:
        work = ", ".join(counted(count, noun) for noun, count in self.written.items()) or "no finished work"
        lines = [f"Exported {counted(self.documents, 'document')} with {work} from the panel."]
        if self.imported_opinions:
            lines.append(
                f"Kept {counted(self.imported_opinions, 'imported opinion')} (--panel-only leaves them out). "
                "The panel's are those whose annotator begins with 'panel-'."
            )
        if self.untouched:
            lines.append(f"No finished work yet on {counted(self.untouched, 'document')}.")
        lines += [f"Left out {counted(count, noun)}: {why}." for (noun, why), count in sorted(self.left_out.items())]
        return "\n".join(lines if self.left_out else [*lines, "No unfinished work was left out."])


def export(path: PathLike, format: str | None, choices: Choices) -> Exported:
    report = Exported()
    with snapshot():
        write_documents(_documents(choices, report), path, format)
    return report


def _documents(choices: Choices, report: Exported) -> Iterator[Document]:
    last = 0
    while texts := list(Text.objects.filter(pk__gt=last).order_by("pk").defer("offsets")[:_TEXTS_AT_ONCE]):
        work = Assignment.objects.filter(job__text__gt=last, job__text__lte=texts[-1].pk).defer("answers", "plan")
        ordered = work.select_related("job", "person").order_by("job__text", "pk")
        by_text = {text_id: list(group) for text_id, group in groupby(ordered, lambda each: each.job.text_id)}
        for text in texts:
            yield _with_work(document_from_record(text.record), by_text.get(text.pk, []), choices, report)
        last = texts[-1].pk


def _with_work(document: Document, work: list[Assignment], choices: Choices, report: Exported) -> Document:
    if choices.panel_only:
        document = replace(document, opinions=(), runs=[replace(run, judgements=()) for run in document.runs])
    report.documents += 1
    report.imported_opinions += len(document.opinions)
    written = report.written.total()
    for assignment in work:
        noun = _NOUNS[Kind(assignment.kind)]
        if why := _reason_to_leave_out(assignment, choices):
            report.left_out[noun, why] += 1
        else:
            document = TASKS[assignment.kind].export(document, assignment)
            report.written[noun] += 1 if assignment.kind == Kind.ANNOTATE else len(assignment.result)
    report.untouched += report.written.total() == written
    flags = [
        {"by": each.person.pseudonym, "comment": each.comment, "skipped": each.state == State.SKIPPED}
        for each in work
        if each.flagged and not _is_excluded(each.person, choices)
    ]
    return with_notes(document, "flags", flags) if flags else document


def _is_excluded(person: Person, choices: Choices) -> bool:
    return person.excluded or person in choices.exclude


def _reason_to_leave_out(assignment: Assignment, choices: Choices) -> str | None:
    if assignment.state not in FINISHED:
        return _UNFINISHED[State(assignment.state)]
    if _is_excluded(assignment.person, choices):
        return "by someone who is excluded"
    if assignment.state == State.SURPLUS and not choices.surplus:
        return "finished after the document was full or withdrawn (--surplus includes such work)"
    return None

"""Fleiss' kappa for the dashboard, as `keyquorum agreement` computes it.

It needs each document's candidates, and so the tagger. To stay quick it reads only the documents last worked on.
"""

import threading
from functools import lru_cache

from keyquorum.documents import Document
from keyquorum.text.languages import LANGUAGES
from keyquorum.web.panel.models import Assignment, Kind, Panel, State, Text
from keyquorum.web.panel.tasks import TASKS

MOST_DOCUMENTS = 100
_MOST_WORDS = 100_000
_LATEST_OPINIONS = 2000
_one_tagger = threading.Lock()


def recent_kappa(panel: Panel) -> tuple[float | None, int]:
    """The mean, and the number of documents that it is over."""
    done = Assignment.objects.filter(kind=Kind.ANNOTATE, state=State.DONE)
    latest = done.filter(job__done__gt=1, job__text__lang__in=LANGUAGES).order_by("-touched")[:_LATEST_OPINIONS]
    jobs: list[int] = []
    words = 0
    for job, size in dict(latest.values_list("job", "job__text__words")).items():
        if words + size <= _MOST_WORDS and len(jobs) < MOST_DOCUMENTS:
            jobs.append(job)
            words += size
    with _one_tagger:
        return _kappa(panel.tag, tuple(done.filter(job__in=jobs).order_by("pk").values_list("pk", flat=True)))


@lru_cache(maxsize=1)
def _kappa(_panel_tag: str, opinions: tuple[int, ...]) -> tuple[float | None, int]:
    """Finished work never changes, so the same opinions of the same panel give the same figure."""
    if not opinions:
        return None, 0
    from keyquorum.evaluation.agreement.chance import rate
    from keyquorum.evaluation.scorer import Scorer

    work = list(Assignment.objects.filter(pk__in=opinions).select_related("job", "person"))
    documents = {
        text.pk: Document(text.record["text"], id=str(text.pk), title=text.record.get("title"), lang=text.lang)
        for text in Text.objects.filter(pk__in={each.job.text_id for each in work}).defer("offsets")
    }
    for each in work:
        documents[each.job.text_id] = TASKS[Kind.ANNOTATE].export(documents[each.job.text_id], each)
    kappas, defined = rate(Scorer(documents.values()).references, "sterckx", "add").kappa()
    return float(kappas[defined].mean()) if defined.any() else None, int(defined.sum())

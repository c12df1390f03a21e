"""Credit as experts would give it: precision is predicted appropriateness, and recall the lack of predicted silence."""

from dataclasses import replace
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np

from keyquorum.evaluation.cases import Cases
from keyquorum.evaluation.matches.base import Credits
from keyquorum.evaluation.references import References
from keyquorum.wording import counted, warn

if TYPE_CHECKING:
    from keyquorum.evaluation.learned.model import Verdict

_Key = tuple[str | None, tuple[str, ...], tuple[str, ...]]


def remarks_on_judged(collection: References) -> list[str]:
    """Why the metric's scores for this collection may mislead."""
    from keyquorum.evaluation.learned.model import fingerprints, remarks_on_languages, shipped_metric

    remarks = remarks_on_languages(collection.languages)
    seen = frozenset().union(*shipped_metric().seen.values())
    if count := sum(not seen.isdisjoint(fingerprints(document)) for document in collection.documents):
        remarks.append(
            f"The judged metric was trained on {counted(count, 'document')} of this collection, "
            "so it flatters phrases that their judges approved."
        )
    return remarks


class Judged:
    stemmed = True

    def __init__(self) -> None:
        self._verdicts: WeakKeyDictionary[References, dict[_Key, Verdict]] = WeakKeyDictionary()

    def credit(self, cases: Cases) -> Credits:
        # The other matches should not pay for loading the taggers.
        from keyquorum.evaluation.learned.model import Question, shipped_metric

        if cases.collection not in self._verdicts:
            for remark in remarks_on_judged(cases.collection):
                warn(remark)
        known = self._verdicts.setdefault(cases.collection, {})
        questions = [
            Question(
                replace(case.document, lang=case.lang),
                tuple(phrase.text for phrase in case.phrases),
                tuple(reference.text for reference in case.references),
            )
            for case in cases
        ]
        keys = [(question.document.id, question.phrases, question.references) for question in questions]
        new = {key: question for key, question in zip(keys, questions, strict=True) if key not in known}
        known.update(zip(new, shipped_metric().judge(list(new.values())), strict=True))
        verdicts = [known[key] for key in keys]
        places = np.array([place for verdict in verdicts for place in verdict.stands_for], dtype=np.int64)
        return Credits(
            np.array([credit for verdict in verdicts for credit in verdict.phrases]),
            np.array([credit for verdict in verdicts for credit in verdict.references]),
            np.where(places < 0, -1, places + cases.references.offsets[cases.phrases.owners]),
        )

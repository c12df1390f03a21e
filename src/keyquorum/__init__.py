"""Keyquorum: extract keyphrases, learn from many opinions, and evaluate when people disagree.

The names in `__all__` are the public interface. Everything else is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from keyquorum.documents import Document, Opinion
from keyquorum.errors import DataError, KeyquorumError, KeyquorumWarning, MissingExtraError, UsageError
from keyquorum.judged import Appropriateness, JudgedRun, Judgement, Silence
from keyquorum.keyphrases import Keyphrase, Span
from keyquorum.runs import Ranking, Run
from keyquorum.version import __version__

if TYPE_CHECKING:
    from keyquorum.api.agreement import agreement
    from keyquorum.api.backgrounds import Background, background
    from keyquorum.api.correlation import correlate
    from keyquorum.api.evaluation import evaluate
    from keyquorum.api.extraction import Extractor, extract
    from keyquorum.api.files import read, read_run, stream, write, write_run
    from keyquorum.api.judgements import judgements
    from keyquorum.api.stats import stats
    from keyquorum.api.study import study
    from keyquorum.api.tags import tags
    from keyquorum.api.training import train
    from keyquorum.integrations.scikit_learn import KeyphraseVectorizer as KeyphraseVectorizer

# Imported on first use, so that a command pays only for what it runs.
_LAZY_NAMES = {
    "api.agreement": ("agreement",),
    "api.backgrounds": ("Background", "background"),
    "api.correlation": ("correlate",),
    "api.evaluation": ("evaluate",),
    "api.extraction": ("Extractor", "extract"),
    "api.files": ("read", "read_run", "stream", "write", "write_run"),
    "api.judgements": ("judgements",),
    "api.stats": ("stats",),
    "api.study": ("study",),
    "api.tags": ("tags",),
    "api.training": ("train",),
    # Public too, but not in `__all__`: `import *` must work without scikit-learn.
    "integrations.scikit_learn": ("KeyphraseVectorizer",),
}

__all__ = [
    "Appropriateness",
    "Background",
    "DataError",
    "Document",
    "Extractor",
    "JudgedRun",
    "Judgement",
    "Keyphrase",
    "KeyquorumError",
    "KeyquorumWarning",
    "MissingExtraError",
    "Opinion",
    "Ranking",
    "Run",
    "Silence",
    "Span",
    "UsageError",
    "__version__",
    "agreement",
    "background",
    "correlate",
    "evaluate",
    "extract",
    "judgements",
    "read",
    "read_run",
    "stats",
    "stream",
    "study",
    "tags",
    "train",
    "write",
    "write_run",
]


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        for module, names in _LAZY_NAMES.items():
            if name in names:
                return getattr(import_module(f"keyquorum.{module}"), name)
        raise AttributeError(f"module 'keyquorum' has no attribute {name!r}")

"""Keyphrase scores as features for scikit-learn."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from keyquorum.api.extraction import Extractor
from keyquorum.documents import Document
from keyquorum.errors import DataError, UsageError
from keyquorum.extraction.background import Background
from keyquorum.extraction.pipeline import Top
from keyquorum.extras import require
from keyquorum.files import PathLike
from keyquorum.keyphrases import Keyphrase

require("train", "sklearn")

from scipy.sparse import csr_matrix  # noqa: E402
from sklearn.base import BaseEstimator, TransformerMixin  # noqa: E402
from sklearn.utils import Tags  # noqa: E402
from sklearn.utils.validation import check_is_fitted  # noqa: E402

Texts = Iterable[str | Document | Mapping[str, Any]]
Row = dict[str, float]
"""A document's scores by key."""


# Without `auto_wrap_output_keys=None`, scikit-learn offers `set_output`, whose data frames cannot be sparse.
class KeyphraseVectorizer(TransformerMixin, BaseEstimator, auto_wrap_output_keys=None):  # type: ignore[misc,call-arg]
    """Turns texts into a sparse matrix of keyphrase scores, with a column for each key seen in `fit`.

    A key gets a column if it is a keyphrase of `min_df` to `max_df` documents (an int counts them, a float is a
    share), and is among the `max_features` commonest. `binary` gives ones for scores. The other parameters are those
    of `Extractor`. After fitting, `vocabulary_` maps keys to columns, and `phrases_` has each column's usual wording.
    """

    def __init__(
        self,
        method: str = "default",
        *,
        model: PathLike | None = None,
        lang: str | None = None,
        top: Top = 10,
        background: PathLike | Background | None = None,
        style: str | None = None,
        candidates: str | None = None,
        block: Sequence[str] = (),
        diversity: float | None = None,
        vocabulary: PathLike | Sequence[str] | None = None,
        vocabulary_mode: str = "restrict",
        fallback: bool = False,
        min_df: int | float = 1,
        max_df: int | float = 1.0,
        max_features: int | None = None,
        binary: bool = False,
        workers: int = 1,
    ) -> None:
        self.method = method
        self.model = model
        self.lang = lang
        self.top = top
        self.background = background
        self.style = style
        self.candidates = candidates
        self.block = block
        self.diversity = diversity
        self.vocabulary = vocabulary
        self.vocabulary_mode = vocabulary_mode
        self.fallback = fallback
        self.min_df = min_df
        self.max_df = max_df
        self.max_features = max_features
        self.binary = binary
        self.workers = workers

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        tags.transformer_tags.preserves_dtype = []
        return tags

    def fit(self, X: Texts, y: object = None) -> Self:  # noqa: N803
        """Learn the columns from texts, Documents or records. `y` is ignored."""
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Texts, y: object = None) -> csr_matrix:  # noqa: N803
        """`fit` and `transform`, extracting only once."""
        self._check_pruning()
        extractor = self._new_extractor()
        rows: list[Row] = []
        wordings: dict[str, Counter[str]] = defaultdict(Counter)
        for phrases in extractor.pipe(_documents(X), workers=self.workers):
            rows.append(_row(phrases))
            for phrase in phrases:
                wordings[phrase.key or ""][phrase.label or phrase.text] += 1
        keys = self._columns(rows)
        self.extractor_ = extractor
        self.vocabulary_ = {key: column for column, key in enumerate(keys)}
        self.phrases_ = np.array([wordings[key].most_common(1)[0][0] for key in keys], dtype=object)
        return self._matrix(rows)

    def transform(self, X: Texts) -> csr_matrix:  # noqa: N803
        """A row for each text. Keyphrases that have no column are left out."""
        check_is_fitted(self)
        return self._matrix(map(_row, self.extractor_.pipe(_documents(X), workers=self.workers)))

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """The key of each column. `input_features` is ignored."""
        check_is_fitted(self)
        return np.array(list(self.vocabulary_), dtype=object)

    def _new_extractor(self) -> Extractor:
        return Extractor(
            self.method,
            model=self.model,
            lang=self.lang,
            top=self.top,
            background=self.background,
            style=self.style,
            candidates=self.candidates,
            block=self.block,
            diversity=self.diversity,
            vocabulary=self.vocabulary,
            vocabulary_mode=self.vocabulary_mode,
            fallback=self.fallback,
        )

    def _check_pruning(self) -> None:
        for name, value in {"min_df": self.min_df, "max_df": self.max_df}.items():
            if not (_is_count(value) or (isinstance(value, Real) and 0 <= float(value) <= 1)):
                raise UsageError(f"{name} is a whole number from 1, or a share from 0.0 to 1.0, not {value!r}.")
        if not (self.max_features is None or _is_count(self.max_features)):
            raise UsageError(f"max_features is a whole number from 1, or None, not {self.max_features!r}.")

    def _columns(self, rows: Sequence[Row]) -> list[str]:
        counts = Counter(key for row in rows for key in row)
        if not counts:
            raise DataError("There is nothing to fit: " + ("no text has a keyphrase." if rows else "no texts came."))
        least, most = (bound if _is_count(bound) else bound * len(rows) for bound in (self.min_df, self.max_df))
        kept = [key for key, count in counts.items() if least <= count <= most]
        if not kept:
            raise DataError(
                f"No phrase is a keyphrase of at least {least:g} and at most {most:g} of the {len(rows)} texts. "
                "Lower min_df, or raise max_df or top."
            )
        return sorted(sorted(kept, key=lambda key: (-counts[key], key))[: self.max_features])

    def _matrix(self, rows: Iterable[Row]) -> csr_matrix:
        scores: list[float] = []
        columns: list[int] = []
        offsets = [0]
        for row in rows:
            for key in sorted(filter(self.vocabulary_.__contains__, row)):
                scores.append(1.0 if self.binary else row[key])
                columns.append(self.vocabulary_[key])
            offsets.append(len(columns))
        return csr_matrix((scores, columns, offsets), shape=(len(offsets) - 1, len(self.vocabulary_)), dtype=np.float64)


def _is_count(value: object) -> bool:
    return isinstance(value, Integral) and int(value) >= 1


def _row(phrases: Iterable[Keyphrase]) -> Row:
    return {phrase.key or "": phrase.score or 0.0 for phrase in phrases}


def _documents(texts: Texts) -> Iterator[Any]:
    if isinstance(texts, str | bytes | Mapping) or not isinstance(texts, Iterable):
        raise DataError(f"Give a list of texts, not one {type(texts).__name__}.")
    if len(getattr(texts, "shape", ())) > 1:
        raise DataError(
            "Give one column of texts, not a table. In a ColumnTransformer, name the column as 'text', not ['text']."
        )
    return map(_numbered, texts)


def _numbered(item: object) -> object:
    """Without its id, because resampling repeats documents and a repeated id is an error elsewhere."""
    if isinstance(item, Document):
        return replace(item, id=None)
    return {**item, "id": None} if isinstance(item, Mapping) else item

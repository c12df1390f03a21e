"""A learned ranker. Whatever trained it, its log-odds are a linear function of features plus a sum of trees."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from keyquorum.archive import Archive, open_archive, save_archive
from keyquorum.arrays import Floats, Ints, rank_within, sigmoid, sum_by
from keyquorum.errors import DataError, UsageError
from keyquorum.extraction.background import Background
from keyquorum.extraction.features import FEATURES, Facts, feature_table
from keyquorum.extraction.lexicon import Lexicon
from keyquorum.extraction.scoring import Reason
from keyquorum.files import PathLike
from keyquorum.text.batches import describe
from keyquorum.text.candidates import Candidates
from keyquorum.text.keys import check_stemmer, stemmer_name
from keyquorum.trees import Forest, Table

_FORMAT_VERSION = 1
_SETTINGS = ("lang", "pattern", "bias", "threshold", "diversity", "screening_trees", "background", "styles", "about")
_SHORTLIST = 48


@dataclass(frozen=True, kw_only=True, eq=False)
class Model:
    lang: str | None
    """None for a model that suits any language."""
    pattern: str
    features: tuple[str, ...]
    weights: Floats
    bias: float
    forest: Forest
    lexicon: Lexicon = field(default_factory=Lexicon)
    own_lexicon: Lexicon = field(default_factory=Lexicon)
    threshold: float = 0.0
    """Phrases that score at least this are worth returning."""
    diversity: float = 0.0
    screening_trees: int = 0
    """If set, this many trees pick a shortlist from each document, and only that meets the other trees."""
    background: str | None = None
    """The fingerprint of the background that it needs."""
    styles: Mapping[str, Any] = field(default_factory=dict)
    """By name, other `weights` (by feature), `bias` and `threshold`."""
    about: Mapping[str, Any] = field(default_factory=dict)

    def in_style(self, name: str) -> "Model":
        if name not in self.styles:
            offered = f"Choose from: {', '.join(self.styles)}." if self.styles else "It learned its own in training."
            raise UsageError(f"The model has no style {name!r}. {offered}")
        style = self.styles[name]
        weights = np.array([style["weights"].get(feature, 0.0) for feature in self.features])
        return replace(self, weights=weights, bias=style["bias"], threshold=style["threshold"])

    def table(self, candidates: Candidates, background: Background | None) -> Table:
        lang = candidates.analysis.language.code
        if self.lang not in (None, lang):
            raise DataError(
                f"{describe(candidates.analysis.documents[0])} is in {lang!r}, "
                f"but the model was trained on texts in {self.lang!r}."
            )
        return feature_table(Facts(candidates, background, self.lexicon, self.own_lexicon), self.features)

    def linear_part(self, table: Table) -> Floats:
        # A matrix product's rounding would depend on the batch.
        total = np.full(table.shape[1], self.bias)
        for row in np.flatnonzero(self.weights):
            total += self.weights[row] * table[row]
        return total

    def log_odds(self, table: Table) -> Floats:
        return self.linear_part(table) + self.forest.predict(table)

    @cached_property
    def _stages(self) -> tuple[Forest, Forest]:
        return self.forest[: self.screening_trees], self.forest[self.screening_trees :]

    def score(self, candidates: Candidates, background: Background | None) -> Floats:
        table = self.table(candidates, background)
        if not self.screening_trees:
            return sigmoid(self.log_odds(table))
        screening, others = self._stages
        rough = self.linear_part(table) + screening.predict(table)
        listed = np.flatnonzero(rank_within(candidates.offsets, rough) < _SHORTLIST)
        exact = sigmoid(rough[listed] + others.predict(table.take(listed, axis=1)))
        # The rest keep their rough order, below the whole shortlist.
        lowest = np.ones(len(candidates.analysis.documents))
        np.minimum.at(lowest, candidates.document[listed], exact)
        scores = sigmoid(rough) * lowest[candidates.document]
        scores[listed] = exact
        return scores

    def explain(self, candidates: Candidates, background: Background | None, wanted: Ints) -> list[list[Reason]]:
        """Effects are in log-odds, against an average candidate."""
        table = self.table(candidates, background)
        effects = self.forest.contributions(table[:, wanted])
        document, sizes = candidates.document[wanted], np.diff(candidates.offsets)
        for row in np.flatnonzero(self.weights):
            mean = sum_by(candidates.document, table[row], len(sizes))[document] / sizes[document]
            effects[row] += self.weights[row] * (table[row, wanted] - mean)
        reasons = np.array([FEATURES[name].reason for name in self.features])
        totals = {reason: effects[reasons == reason].sum(axis=0) for reason in dict.fromkeys(reasons.tolist())}
        return [[Reason(reason, total[item]) for reason, total in totals.items()] for item in range(len(wanted))]

    def check_background(self, background: Background | None) -> None:
        given = background.fingerprint if background else None
        if given == self.background:
            return
        if self.background is None:
            raise DataError("The model was trained without a background. Leave out --background, or train it with one.")
        which = "none was given" if given is None else f"this is another ({given})"
        raise DataError(
            f"The model needs the background that it was trained with ({self.about.get('background')}, "
            f"fingerprint {self.background}), and {which}. Pass that file as --background, or train again."
        )

    def save(self, path: PathLike) -> None:
        settings = {name: getattr(self, name) for name in _SETTINGS}
        settings |= {"features": self.features, "stemmer": self.lang and stemmer_name(self.lang)}
        arrays = {
            "weights": self.weights,
            **self.forest.to_arrays("trees"),
            **self.lexicon.to_arrays("lexicon"),
            **self.own_lexicon.to_arrays("own_lexicon"),
        }
        save_archive(path, "model", _FORMAT_VERSION, Archive(settings, arrays))

    @classmethod
    def load(cls, path: PathLike, *, shipped: bool = False) -> "Model":
        with open_archive(path, "model", _FORMAT_VERSION) as archive:
            settings, arrays = archive.settings, archive.arrays
            features = tuple(settings["features"])
            if unknown := [name for name in features if name not in FEATURES]:
                raise DataError(f"{path} was made by a newer Keyquorum: it uses {unknown[0]!r}. Upgrade Keyquorum.")
            if settings["lang"] and not shipped:
                check_stemmer(settings["stemmer"], settings["lang"], f"The model {path}")
            return cls(
                features=features,
                weights=arrays["weights"].reshape(len(features)),
                forest=Forest.from_arrays(arrays, "trees", len(features)),
                lexicon=Lexicon.from_arrays(arrays, "lexicon"),
                own_lexicon=Lexicon.from_arrays(arrays, "own_lexicon"),
                **{name: settings[name] for name in _SETTINGS},
            )

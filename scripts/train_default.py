"""Train the shipped keyphrase models from DATA/training: python scripts/train_default.py DATA

English and French share their trees and each have a lexicon. Other languages get trees that use no lexicon.
"""

import argparse
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import xgboost

import keyquorum as kq
from keyquorum.archive import SHIPPED
from keyquorum.arrays import sigmoid, sum_by
from keyquorum.extraction.features import LEXICAL, PORTABLE
from keyquorum.extraction.lexicon import Lexicon
from keyquorum.extraction.model import Model
from keyquorum.training.examples import Corpus, Examples
from keyquorum.training.lexicons import Choices
from keyquorum.training.tuning import best_threshold
from keyquorum.trees import Forest

FEATURES = (*PORTABLE, *LEXICAL)
FOLDS = 5
CHUNK = 2000
MIN_DOCUMENTS = 3
NEWS = "wikinews-en-unlabelled"
NEWS_LABELS = Path(__file__).parent / "labels" / "wikinews-en.tsv"
CREDIT = "CC BY-SA 4.0. Trained on Papyrus, eLife, Digital.gov and Wikinews; see Keyquorum's NOTICE."


@dataclass(frozen=True)
class Source:
    name: str
    lang: str
    documents: int
    """How many of them the trees learn from. All feed the lexicon."""
    weight: float = 1.0


SOURCES = (
    Source("papyrus-en-train", "en", 6000, 0.5),
    Source("papyrus-fr-train", "fr", 6000, 0.5),
    Source("elife", "en", 1600, 0.5),
    Source("elife-digests", "en", 1000, 0.5),
    Source("digitalgov", "en", 1000, 0.25),
    Source(NEWS, "en", 300, 8),
)

# Weights added to the log-odds, set by hand. Every style has these, against fragments and for long texts.
TAGS = {
    "noun_head": 1.0,
    "bland_adjective": -0.7,
    "free_share": 0.3,
    "same_word_before": -0.7,
    "same_word_after": -0.7,
    "rarer_than_best_in_long_text": -1.0,
}
# Authors' keywords, which the trees learn from, are shorter than indexers' terms and often only part of one.
TERMS = TAGS | {"log_words": 1.8, "free_share": 2.2, "proper_noun_share": -0.6, "centrality_sum": 0.5}
# English joins nouns with spaces, where Dutch writes one word and French needs a preposition.
BALANCED = {
    "en": TAGS | {"log_words": 1.1, "free_share": 1.3, "proper_noun_share": -0.6, "centrality_sum": 1.0},
    None: TAGS | {"log_words": 0.3, "free_share": 0.7, "proper_noun_share": -0.3, "centrality_sum": 0.5},
}


def read_source(data: Path, name: str) -> list[kq.Document]:
    documents = kq.read(data / "training" / f"{name}.jsonl.gz")
    if name != NEWS:
        return documents
    labels = dict(line.split("\t") for line in NEWS_LABELS.read_text().splitlines() if not line.startswith("#"))
    return [_with_model_labels(document, labels[document.id]) for document in documents if document.id in labels]


def _with_model_labels(document: kq.Document, spans: str) -> kq.Document:
    whole = f"{document.title}\n{document.text}"
    phrases = [whole[slice(*map(int, span.split("-")))] for span in spans.split()]
    return replace(document, opinions=[kq.Opinion("model", phrases)])


def folds_of(documents: Sequence[kq.Document]) -> np.ndarray:
    """By id, which a translation or a digest shares with its original."""
    return np.array([zlib.crc32(str(document.id).encode()) % FOLDS for document in documents])


def examples_of(documents: Sequence[kq.Document], lang: str) -> Examples:
    return Corpus.of(documents, lang).examples("wide")


def count_choices(data: Path, sources: Sequence[Source]) -> Choices:
    parts = []
    for source in sources:
        documents = read_source(data, source.name)
        for start in range(0, len(documents), CHUNK):
            chunk = documents[start : start + CHUNK]
            parts.append(Choices.of(examples_of(chunk, source.lang), folds_of(chunk)))
    return Choices.join(parts)


def sample_rows(data: Path, source: Source, lexicons: Sequence[Lexicon]) -> list[tuple[np.ndarray, ...]]:
    """Features, labels and weights. Each document's lexicon comes from the other folds."""
    random = np.random.default_rng(0)
    documents = read_source(data, source.name)
    documents = [documents[index] for index in random.permutation(len(documents))[: source.documents]]
    folds, rows = folds_of(documents), []
    for fold, lexicon in enumerate(lexicons):
        examples = examples_of([documents[index] for index in np.flatnonzero(folds == fold)], source.lang)
        table, chosen = examples.table(FEATURES, lexicon=lexicon), examples.votes > 0
        plausible = (table[FEATURES.index("count")] > 1) | (table[FEATURES.index("first_sentence")] < 2)
        share = np.where(chosen, 1, np.where(plausible, 0.5, 0.12) * max(source.weight, 0.5)).clip(max=1)
        # A document with hardly any of its keyphrases in the text mostly teaches that good phrases are wrong.
        teaches = sum_by(examples.document, chosen, len(folds))[examples.document] >= 2
        kept = teaches & (random.random(len(share)) < share)
        rows.append((table[:, kept].T, chosen[kept], source.weight / share[kept]))
    return rows


def fit_trees(rows: Sequence[tuple[np.ndarray, ...]], feature_count: int) -> Forest:
    table, chosen, weight = map(np.concatenate, zip(*rows, strict=True))
    examples = xgboost.QuantileDMatrix(table[:, :feature_count], chosen, weight=weight, max_bin=64)
    parameters = {
        "objective": "binary:logistic",
        "max_depth": 5,
        "eta": 0.1,
        "max_bin": 64,
        "colsample_bynode": 0.4,
        "min_child_weight": 20,
        "reg_lambda": 20,
    }
    return Forest.from_xgboost(xgboost.train(parameters, examples, 224))


def with_styles(model: Model, held_out: Examples) -> Model:
    """Give each style the bias that makes its scores chances, and the best threshold, on documents it has not seen."""
    table = held_out.table(model.features, lexicon=model.lexicon)
    trees, chosen = model.forest.predict(table), held_out.votes > 0
    styles = {}
    for name, weights in {"tags": TAGS, "balanced": BALANCED.get(model.lang, BALANCED[None]), "terms": TERMS}.items():
        log_odds = trees + sum(weight * table[model.features.index(feature)] for feature, weight in weights.items())
        bias = min(np.arange(-12, 4, 0.05), key=lambda bias: abs(sigmoid(log_odds + bias).mean() - chosen.mean()))
        threshold = best_threshold(sigmoid(log_odds + bias), chosen, int(held_out.corpus.reference_counts.sum()))
        styles[name] = {"weights": weights, "bias": round(float(bias), 2), "threshold": round(threshold, 3)}
    return replace(model, styles=styles).in_style("balanced")


def train(data: Path, sources: Sequence[Source] = SOURCES) -> dict[str, Model]:
    """A model for each language of the sources, and one for "any"."""
    lexicons, rows = {}, []
    for lang in dict.fromkeys(source.lang for source in sources):
        own = [source for source in sources if source.lang == lang]
        choices = count_choices(data, own)
        lexicons[lang] = choices.lexicon(min_documents=MIN_DOCUMENTS)
        without_fold = [choices.lexicon([fold], MIN_DOCUMENTS) for fold in range(FOLDS)]
        rows += [part for source in own for part in sample_rows(data, source, without_fold)]

    def model(lang: str | None, features: tuple[str, ...], forest: Forest) -> Model:
        unstyled = Model(
            lang=lang,
            pattern="wide",
            features=features,
            weights=np.zeros(len(features)),
            bias=0.0,
            forest=forest,
            lexicon=lexicons.get(lang, Lexicon()),
            diversity=0.2,
            screening_trees=32,
            about={"credit": CREDIT},
        )
        dev_lang = lang or sources[0].lang
        return with_styles(unstyled, examples_of(read_source(data, f"papyrus-{dev_lang}-dev")[:1000], dev_lang))

    shared_trees = fit_trees(rows, len(FEATURES))
    models = {lang: model(lang, FEATURES, shared_trees) for lang in lexicons}
    return models | {"any": model(None, PORTABLE, fit_trees(rows, len(PORTABLE)))}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    for name, trained in train(parser.parse_args().data).items():
        trained.save(SHIPPED / f"{name}.model")
        print(f"{name}.model: {trained.styles}")

"""Train the shipped part-of-speech taggers: python scripts/train_tagger.py DATA [LANG...]

DATA/ud/LANG/train.conllu.gz is the only input. benchmarks/tagger.py scores the result.
"""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np
from treebanks import Sentence, Tagged, read_treebank

from keyquorum.archive import SHIPPED
from keyquorum.text.languages import LANGUAGES
from keyquorum.text.tagger import (
    HIDDEN_LIMIT,
    PROJECTION_DIVISOR,
    REACH,
    Tagger,
    feature_rows,
    number_rows,
    padded_positions,
    word_features,
)
from keyquorum.text.tags import TAG_ID, TAGS

EMBEDDING, HIDDEN, WINDOW = 48, 96, 2 * REACH + 1
SENTENCES_PER_STEP = 24
TOKENS_TO_SEE = 3_000_000
MAX_EPOCHS = 24
DROPOUT = 0.3
# A feature seen n times is dropped with chance RARITY / (RARITY + n), which teaches the network about unknown words.
RARITY = 1.5
CONTENT_TAGS = ("NOUN", "PROPN", "ADJ", "VERB", "ADV")


def variant(sentence: Sentence, random: np.random.Generator) -> Tagged:
    """The sentence in one of the forms that the tagger meets: running text, gold words, or a headline."""
    tokens = sentence.as_written if random.random() < 0.6 else sentence.words
    draw = random.random()
    if draw < 0.12 and len(tokens) > 1 and tokens[-1][0] == ".":
        tokens = tokens[:-1]
    if draw < 0.015:
        return [(form.upper(), tag) for form, tag in tokens]
    if draw < 0.05:
        return [(form[0].upper() + form[1:] if tag in CONTENT_TAGS else form, tag) for form, tag in tokens]
    return tokens


class Network:
    """The tagger in floating point, with Adam for the dense weights and Adagrad for the embeddings."""

    def __init__(self, rows: int, random: np.random.Generator) -> None:
        def noise(scale: float, *shape: int) -> np.ndarray:
            return (scale * random.standard_normal(shape)).astype(np.float32)

        self.random = random
        self.embeddings = noise(0.03, rows, EMBEDDING)
        self.squares = np.full(rows, 1e-6, dtype=np.float32)
        self.dense = [
            noise(0.08, WINDOW * EMBEDDING, HIDDEN),
            noise(0, HIDDEN),
            noise(0.05, 3 * HIDDEN, len(TAGS)),
            noise(0, len(TAGS)),
        ]
        self.moments = [(np.zeros_like(weights), np.zeros_like(weights)) for weights in self.dense]

    def _dropout(self, shape: tuple[int, ...]) -> np.ndarray:
        return (self.random.random(shape, dtype=np.float32) > DROPOUT) * np.float32(1 / (1 - DROPOUT))

    def step(self, rows: np.ndarray, positions: np.ndarray, gold: np.ndarray, rate: float) -> None:
        projection, hidden_bias, output, output_bias = self.dense
        count, size = len(positions), positions[-1] + REACH + 1
        self.embeddings[0] = 0
        kept = self._dropout((count, EMBEDDING))
        embedded = np.tile(self.embeddings[1], (size, 1))
        embedded[positions] = self.embeddings[rows].sum(axis=0) * kept
        window = embedded[positions[:, None] + np.arange(-REACH, REACH + 1)].reshape(count, -1)
        before_activation = window @ projection + hidden_bias
        gate = (before_activation > 0) * self._dropout(before_activation.shape)
        hidden = np.zeros((size, HIDDEN), dtype=np.float32)
        hidden[positions] = before_activation * gate
        neighbourhood = hidden[positions[:, None] + np.arange(-1, 2)].reshape(count, -1)
        scores = neighbourhood @ output + output_bias

        error = np.exp(scores - scores.max(axis=1, keepdims=True))
        error /= error.sum(axis=1, keepdims=True)
        error[np.arange(count), gold] -= 1
        hidden_error = _spread(error @ output.T, positions, size, 1)[positions] * gate
        embedded_error = _spread(hidden_error @ projection.T, positions, size, REACH)
        gradients = [window.T @ hidden_error, hidden_error.sum(axis=0), neighbourhood.T @ error, error.sum(axis=0)]
        for weights, gradient, (mean, square) in zip(self.dense, gradients, self.moments, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            weights -= 0.003 * rate * (mean / (np.sqrt(square) + 1e-6) + 0.05 * weights)

        order = np.argsort(rows, axis=None)
        touched, starts = np.unique(rows.ravel()[order], return_index=True)
        gradient = np.add.reduceat((embedded_error[positions] * kept)[order % count], starts)
        padding_gradient = embedded_error.sum(axis=0) - embedded_error[positions].sum(axis=0)
        touched, gradient = np.append(touched, 1), np.vstack([gradient, padding_gradient])
        self.squares[touched] += (gradient**2).mean(axis=1)
        self.embeddings[touched] -= 0.06 * rate * gradient / np.sqrt(self.squares[touched] + 0.01)[:, None]

    def quantise(self, rows: dict[str, dict[str, int]]) -> Tagger:
        projection, hidden_bias, output, output_bias = self.dense
        self.embeddings[0] = 0
        embedding_scale = 63 / np.abs(self.embeddings).max()
        # A hidden unit of 12 is far out; larger ones are clipped.
        projection_scale = min(127 / np.abs(projection).max(), HIDDEN_LIMIT / 12 * PROJECTION_DIVISOR / embedding_scale)
        hidden_scale = embedding_scale * projection_scale / PROJECTION_DIVISOR
        output_scale = 127 / np.abs(output).max()
        return Tagger(
            rows,
            np.rint(self.embeddings * embedding_scale).astype(np.int8),
            np.rint(projection * projection_scale).reshape(WINDOW, EMBEDDING, HIDDEN),
            np.rint(hidden_bias * hidden_scale).astype(np.int16),
            np.rint(output * output_scale).reshape(3, HIDDEN, len(TAGS)),
            np.rint(output_bias * hidden_scale * output_scale),
        )


def _spread(error: np.ndarray, positions: np.ndarray, size: int, reach: int) -> np.ndarray:
    """Hand each token's error back to the places of its window."""
    by_place = error.reshape(len(positions), 2 * reach + 1, -1)
    spread = np.zeros((size, by_place.shape[2]), dtype=np.float32)
    for place in range(2 * reach + 1):
        spread[positions + place - reach] += by_place[:, place]
    return spread


def count_features(sentences: list[Sentence]) -> tuple[dict[str, dict[str, int]], np.ndarray]:
    """The embedding row of each feature value worth keeping, and each row's chance of being dropped."""
    forms = [
        form
        for sentence in sentences
        for form, _ in (Counter(sentence.words) | Counter(sentence.as_written)).elements()
    ]
    counts = {kind: Counter(values) for kind, values in word_features(forms).items()}
    kept = {
        kind: sorted(value for value, seen in values.items() if seen >= (1 if kind == "word" else 2))
        for kind, values in counts.items()
    }
    seen = np.array([1, 1, *(counts[kind][value] for kind, values in kept.items() for value in values)])
    return number_rows(kept), 0.05 + 0.95 * RARITY / (RARITY + seen)


def train(sentences: list[Sentence]) -> Tagger:
    random = np.random.default_rng(0)
    rows, drop_chance = count_features(sentences)
    network = Network(len(drop_chance), random)
    epochs = min(MAX_EPOCHS, round(TOKENS_TO_SEE / sum(len(sentence.words) for sentence in sentences)))
    for epoch in range(epochs):
        shuffled = [variant(sentences[index], random) for index in random.permutation(len(sentences))]
        forms, word = np.unique(np.array([form[:40] for tokens in shuffled for form, _ in tokens]), return_inverse=True)
        token_rows = feature_rows(forms.tolist(), rows)[:, word]
        token_rows[random.random(token_rows.shape) < drop_chance[token_rows]] = 0
        gold = np.array([TAG_ID[tag] for tokens in shuffled for _, tag in tokens])
        sentence = np.repeat(np.arange(len(shuffled)), [len(tokens) for tokens in shuffled])
        for first in range(0, len(shuffled), SENTENCES_PER_STEP):
            step = slice(*np.searchsorted(sentence, [first, first + SENTENCES_PER_STEP]))
            rate = 1 - (epoch + first / len(shuffled)) / epochs
            network.step(token_rows[:, step], padded_positions(sentence[step] - first), gold[step], rate)
    return network.quantise(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("languages", nargs="*", default=list(LANGUAGES))
    options = parser.parse_args()
    for lang in options.languages:
        sentences = list(read_treebank(options.data / "ud" / lang / "train.conllu.gz"))
        sources = ", ".join(sorted({f"UD_{sentence.source}" for sentence in sentences}))
        train(sentences).save(SHIPPED / f"{lang}.tagger", f"CC BY-SA 4.0. Trained on {sources}; see NOTICE.")
        print(f"{lang}: {len(sentences):,} sentences of {sources}")


if __name__ == "__main__":
    main()

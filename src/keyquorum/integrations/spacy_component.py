"""`nlp.add_pipe("keyquorum")`: keyphrases from a spaCy pipeline's own tokens, sentences and tags.

The results are in `doc._.keyphrases`, and their occurrences in `doc.spans["keyphrases"]`, labelled by key.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise
from typing import cast

import numpy as np
from spacy.language import Language as Pipeline
from spacy.tokens import Doc, Token

from keyquorum.api.extraction import Extractor
from keyquorum.documents import Document
from keyquorum.errors import UsageError
from keyquorum.extraction.pipeline import Top
from keyquorum.formats.records import ranking_from_record
from keyquorum.keyphrases import Keyphrase
from keyquorum.text.analysis import Parsed, analyse
from keyquorum.text.languages import LANGUAGES
from keyquorum.text.languages.generic import tagged_elsewhere
from keyquorum.text.tags import TAG_ID
from keyquorum.text.tokens import Tokens

NAME = "keyphrases"
# Plain records, because spaCy must serialise them for DocBin and n_process.
_STORED = "keyquorum"


def _keyphrases_of(doc: Doc) -> list[Keyphrase]:
    return list(ranking_from_record({"id": "doc", "keyphrases": doc.user_data.get(_STORED, [])}).keyphrases)


Doc.set_extension(NAME, getter=_keyphrases_of, force=True)


class KeyphraseComponent:
    def __init__(self, nlp: Pipeline, extractor: Extractor) -> None:
        self._extractor = extractor
        self._lang = nlp.lang or "xx"
        self._stop_words = frozenset(nlp.Defaults.stop_words)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        language = LANGUAGES.get(self._lang) or tagged_elsewhere(self._lang, self._stop_words)
        remaining = iter(docs)
        while batch := list(islice(remaining, batch_size)):
            is_tagged = all(doc.has_annotation("POS") for doc in batch)
            if not is_tagged and self._lang not in LANGUAGES:
                raise UsageError(
                    f"The pipeline sets no part-of-speech tags, and Keyquorum has no tagger for {self._lang!r}. "
                    "Add keyquorum after a tagger or morphologizer."
                )
            analysis = analyse([Document(doc.text) for doc in batch], language, _parsed(batch, is_tagged))
            for doc, phrases in zip(batch, self._extractor._pipeline.rank(analysis), strict=True):
                doc.user_data[_STORED] = [phrase.to_dict() for phrase in phrases]
                spans = [doc.char_span(at.start, at.end, phrase.key or "") for phrase in phrases for at in phrase.spans]
                doc.spans[NAME] = [span for span in spans if span is not None]
                yield doc


def _compounds(doc: Doc) -> list[Sequence[Token]]:
    """The tokens, less white space, with those that a hyphen joins taken together."""
    tokens = [token for token in doc if not token.is_space]
    starts = [at for at in range(len(tokens)) if not _joins(tokens, at) and not _joins(tokens, at - 1)]
    return [tokens[start:end] for start, end in pairwise([*starts, len(tokens)])]


def _joins(tokens: Sequence[Token], at: int) -> bool:
    if not 0 < at < len(tokens) - 1 or tokens[at].text != "-":
        return False
    before, after = tokens[at - 1], tokens[at + 1]
    return after.idx - before.idx == len(before) + 1 and before.text[-1].isalnum() and after.text[0].isalnum()


def _tag(compound: Sequence[Token]) -> int:
    """A compound that does not end in a noun, such as "well-known", mostly qualifies one."""
    tags = [token.pos_ for token in compound]
    if len(tags) > 1 and tags[-1] not in ("NOUN", "PROPN"):
        return TAG_ID[tags[0] if tags[-1] == "NUM" and tags[0] in TAG_ID else "ADJ"]
    return TAG_ID.get(tags[-1], TAG_ID["X"])


def _parsed(docs: Sequence[Doc], is_tagged: bool) -> Parsed:
    by_doc = [_compounds(doc) for doc in docs]
    tokens = [
        Tokens(
            ["".join(token.text for token in compound) for compound in compounds],
            np.array([compound[0].idx for compound in compounds], dtype=np.int64),
            np.array([compound[-1].idx + len(compound[-1]) for compound in compounds], dtype=np.int64),
        )
        for compounds in by_doc
    ]
    every = [compound for compounds in by_doc for compound in compounds]
    has_sentences = all(doc.has_annotation("SENT_START") for doc in docs)
    return Parsed(
        tokens,
        np.array(list(map(_tag, every)), dtype=np.uint8) if is_tagged else None,
        np.array([bool(compound[0].is_sent_start) for compound in every], dtype=np.bool_) if has_sentences else None,
    )


@Pipeline.factory(
    "keyquorum",
    default_config={
        "method": "default",
        "top": 10,
        "block": [],
        "vocabulary_mode": "restrict",
        **dict.fromkeys(["model", "background", "style", "candidates", "diversity", "vocabulary"]),
    },
    assigns=["doc.spans", f"doc._.{NAME}"],
)
def make_component(
    nlp: Pipeline,
    name: str,
    method: str,
    top: int | str,
    model: str | None,
    background: str | None,
    style: str | None,
    candidates: str | None,
    block: list[str],
    diversity: float | None,
    vocabulary: str | list[str] | None,
    vocabulary_mode: str,
) -> KeyphraseComponent:
    extractor = Extractor(
        method,
        top=cast(Top, top),  # Extractor checks it.
        model=model,
        background=background,
        style=style,
        candidates=candidates,
        block=block,
        diversity=diversity,
        vocabulary=vocabulary,
        vocabulary_mode=vocabulary_mode,
    )
    return KeyphraseComponent(nlp, extractor)

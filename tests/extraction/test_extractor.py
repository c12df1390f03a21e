import itertools
import pickle
import textwrap
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

import keyquorum as kq
from keyquorum.text.keys import phrase_key

METHODS = ["default", "tfidf", "textrank", "singlerank", "topicrank", "positionrank", "multipartiterank"]
PIECES = [
    "flood",
    "Barrier",
    "the",
    "of",
    "old",
    "cafe\u0301",
    "C++",
    "n't",
    " ",
    " ",
    " ",
    "\r\n",
    ".",
    "-",
    "🚲",
    "\xad",
]


@pytest.fixture(scope="module")
def article(example_texts):
    return "\n\n".join(example_texts["en"])


def keys(phrases):
    return [phrase.key for phrase in phrases]


@pytest.mark.parametrize(("lang", "best"), [("en", "flood barrier"), ("fr", "train de nuit"), ("nl", "warmtenet")])
def test_the_default_finds_the_subject(example_texts, lang, best):
    title, *paragraphs = example_texts[lang]
    assert any(best in phrase.text for phrase in kq.extract("\n\n".join(paragraphs), title=title, top=2))


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join) | st.text(), st.sampled_from(METHODS))
def test_spans_quote_the_phrase_and_scores_fall(text, method):
    document = kq.Document(text, title=text[::2])
    phrases = kq.extract(document, method=method, lang="en", diversity=0.5, explain=True)
    assert len(set(keys(phrases))) == len(phrases)
    assert [phrase.score for phrase in phrases] == sorted((phrase.score for phrase in phrases), reverse=True)
    for phrase in phrases:
        assert phrase.text in [" ".join(document.quote(span).split()) for span in phrase.spans]
        assert len(set(phrase.spans)) == len(phrase.spans)


def test_a_key_is_that_of_the_text(article):
    assert all(phrase.key == phrase_key(phrase.text, "en") for phrase in kq.extract(article, top=100))


@pytest.mark.parametrize("method", METHODS)
def test_a_result_does_not_depend_on_its_batch(example_texts, method):
    documents = [kq.Document(text, lang=lang) for lang, texts in example_texts.items() for text in ["", *texts]]
    documents.sort(key=lambda document: len(document.text))
    extractor = kq.Extractor(method)
    assert list(extractor.pipe(documents)) == [extractor(document) for document in documents]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "mangle",
    [
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text.replace("rou", "rou\xad").replace("ferro", "fer\xadro"),
        lambda text: "\r\n\r\n".join(textwrap.fill(part, 23).replace("\n", "\r\n") for part in text.split("\n\n")),
        lambda text: text.replace("'", "’").replace(" ", "\xa0 "),
    ],
    ids=["decomposed", "soft-hyphens", "hard-wrapped", "typeset"],
)
def test_untidy_text_gives_the_clean_result(example_texts, method, mangle):
    text = "\n\n".join(example_texts["fr"])
    assert keys(kq.extract(mangle(text), method=method, top=30)) == keys(kq.extract(text, method=method, top=30))


def test_spans_name_their_field_and_the_text_is_not_the_titles():
    (phrase,) = kq.extract("We built a flood barrier.", title="Flood Barriers", lang="en", top=1)
    assert (phrase.text, phrase.spans) == ("flood barrier", (kq.Span("title", 0, 14), kq.Span("text", 11, 24)))


def test_fewer_phrases_are_the_start_of_more(article):
    assert kq.extract(article, top=5) == kq.extract(article, top=200)[:5]


@pytest.mark.parametrize(("alone", "cuts"), [(0, 5), (3, 3)])
def test_a_fragment_is_cut_by_how_often_it_is_inside_a_better_phrase(alone, cuts):
    text = "They built the harbour seawall. " * 3 + "We like the harbour. " * alone

    def scores(diversity):
        phrases = kq.extract(text, method="singlerank", candidates="wide", lang="en", diversity=diversity)
        return {phrase.text: phrase.score for phrase in phrases}

    assert scores(0.2)["harbour seawall"] == scores(0)["harbour seawall"]
    assert scores(0.2)["harbour"] == pytest.approx(scores(0)["harbour"] * 0.8**cuts)


def test_full_diversity_repeats_no_word(article):
    def repeats(**options):
        words = " ".join(keys(kq.extract(article, method="singlerank", top=8, **options))).split()
        return len(words) - len(set(words))

    assert repeats() > 0
    assert repeats(diversity=1) == 0


def test_ties_go_to_the_earlier_phrase():
    assert keys(kq.extract("Melons. Pears. Plums.", method="textrank", lang="en")) == ["melon", "pear", "plum"]


def test_terms_are_longer_than_tags(article):
    tags, terms = (
        sum(len(key.split()) for key in keys(kq.extract(article, style=style))) for style in ("tags", "terms")
    )
    assert terms > tags


def test_auto_lets_the_model_choose_how_many(article):
    chosen = kq.extract(article, top="auto")
    assert 2 < len(chosen) < 20
    assert chosen == kq.extract(article, top=len(chosen))


@pytest.mark.parametrize("method", METHODS)
def test_explanations_leave_the_ranking_alone(article, method):
    explained = kq.extract(article, method=method, explain=True)
    assert keys(explained) == keys(kq.extract(article, method=method))
    assert explained[0].extra["explanation"][0]["effect"] > 0
    if method != "default":
        assert sum(part["effect"] for part in explained[0].extra["explanation"]) == pytest.approx(
            explained[0].score, abs=1e-3
        )


def test_pipe_streams():
    endless = itertools.repeat("The flood barrier is closed.")
    assert next(kq.Extractor(lang="en").pipe(endless))[0].text == "flood barrier"


def test_threads_workers_and_copies_agree(example_texts):
    extractor, texts = kq.Extractor(lang="en"), example_texts["en"] * 220
    expected = list(extractor.pipe(texts))
    assert list(pickle.loads(pickle.dumps(extractor)).pipe(texts, workers=2)) == expected
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(extractor, texts[:20])) == expected[:20]


def test_a_document_past_the_limit_is_refused():
    with pytest.raises(kq.DataError, match="the limit is 5,000,000"):
        kq.extract("word " * 1_000_001, lang="en")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "rake"}, "Choose from: default, tfidf"),
        ({"top": 0}, "whole number from 1"),
        ({"method": "tfidf", "top": "auto"}, "Give a number"),
        ({"method": "tfidf", "style": "tags"}, "Only the default model"),
        ({"method": "tfidf", "window": 3}, "no window setting"),
        ({"method": "textrank", "damping": 1}, "0.01 to 0.99"),
        ({"method": "topical-pagerank"}, "keyquorum background"),
        ({"diversity": float("nan")}, "from 0 to 1"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(kq.UsageError, match=message):
        kq.Extractor(**options)

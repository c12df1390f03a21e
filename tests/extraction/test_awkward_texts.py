"""Texts of the kinds that broke other extractors, for every method. tests/fixtures/awkward-texts.json has the rules."""

import json
import math
import os
import subprocess
import sys
from pathlib import Path

import pytest

import keyquorum as kq

CASES = {
    case["kind"]: case
    for case in json.loads((Path(__file__).parents[1] / "fixtures/awkward-texts.json").read_text(encoding="utf-8"))
}
METHODS = ["default", "tfidf", "textrank", "singlerank", "topicrank", "positionrank", "multipartiterank"]


@pytest.fixture(scope="module")
def backgrounds(example_texts):
    return {lang: kq.background(example_texts[lang] * 10, topics=3, lang=lang) for lang in ("en", "fr")}


@pytest.fixture(params=[*METHODS, "topical-pagerank"])
def extract(request, backgrounds):
    def run(kind, text=None):
        case = CASES[kind]
        background = backgrounds[case["lang"]] if request.param == "topical-pagerank" else None
        text = text or case["text"] * case.get("repeat", 1)
        return kq.extract(text, method=request.param, lang=case["lang"], background=background, top=50)

    return run


def lower(phrases):
    return [phrase.text.lower() for phrase in phrases]


def within(wanted, phrases):
    return any(wanted.lower() in text for text in lower(phrases))


@pytest.mark.parametrize("kind", ["empty-text", "only-stop-words"])
def test_no_content_gives_no_phrases(extract, kind):
    assert extract(kind) == []


@pytest.mark.parametrize("word", ["Photosynthesis", "gerrymandering", "Sustainable"])
def test_one_word(extract, word):
    (phrase,) = extract("one-word", word)
    assert phrase.text == word
    assert math.isfinite(phrase.score)


def test_hyphenated_words(extract):
    texts = lower(extract("hyphenated-words"))
    assert "end-of-life care" in texts[:5]
    assert not {"life care", "end"} & set(texts)
    assert all(text == text.strip("-") for text in texts)


def test_letters_and_digits(extract):
    phrases = extract("letters-and-digits")
    assert within("COVID-19", phrases[:5])
    assert within("SARS-CoV-2", phrases[:10])
    assert not {"19", "covid"} & set(lower(phrases))


def test_symbols_in_tokens(extract):
    phrases = extract("symbols-in-tokens")[:10]
    assert all(within(name, phrases) for name in ("AT&T", "C++", ".NET"))


def test_curly_apostrophes(extract):
    phrases = extract("curly-apostrophe")
    straight = extract("curly-apostrophe", CASES["curly-apostrophe"]["text"].replace("’", "'"))
    assert "harbour plan" in lower(phrases)[:3]
    assert not {"doesn", "isn", "ll", "t", "n’t"} & {word for text in lower(phrases) for word in text.split()}
    assert phrases == straight


def test_french_hyphen_and_elision(extract):
    phrases = extract("french-hyphen-and-elision")
    assert within("États-Unis", phrases[:5])
    assert within("Italie", phrases[:5])
    assert not any(text == "unis" or text.startswith(("l'", "l’", "les ", "des ")) for text in lower(phrases))


def test_over_a_million_characters(extract):
    assert within("flood barrier", extract("over-a-million-characters")[:10])


def test_phrases_are_in_one_sentence_of_the_text(extract):
    sentences = CASES["phrase-not-in-text"]["text"].lower().split(".")
    texts = lower(extract("phrase-not-in-text"))
    assert texts
    assert all(any(text in sentence for sentence in sentences) for text in texts)


def test_offsets(extract):
    text, phrases = CASES["offsets"]["text"], extract("offsets")
    for phrase in phrases:
        assert {" ".join(text[span.start : span.end].lower().split()) for span in phrase.spans} == {phrase.text.lower()}
    (lanes,) = [phrase for phrase in phrases if phrase.text == "bike lanes"]
    assert [(span.start, span.end) for span in lanes.spans] == [(19, 29), (39, 49)]


def test_case_is_kept(extract):
    assert {"NASA", "SpaceX"} <= {phrase.text for phrase in extract("case-lost")[:5]}


def test_no_pronouns_or_articles(extract):
    texts = lower(extract("pronouns-and-articles"))
    assert within("oven", extract("pronouns-and-articles"))
    assert not any(text in ("it", "they") or text.startswith(("the ", "a ")) for text in texts)


def test_same_result_under_any_hash_seed():
    text = CASES["non-deterministic"]["text"]
    program = (
        f"import keyquorum as kq\nfor method in {METHODS}:\n"
        f"    print([p.to_dict() for p in kq.extract({text!r}, method=method, lang='en')])"
    )
    outputs = {
        subprocess.check_output([sys.executable, "-c", program], env=os.environ | {"PYTHONHASHSEED": str(seed)})
        for seed in range(4)
    }
    assert len(outputs) == 1
    assert b"cherries" in outputs.pop()

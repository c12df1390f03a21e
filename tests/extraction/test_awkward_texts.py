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


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("en", "Well, it can be, and maybe it will."),
        ("fr", "Et puis il y en a eu, mais c'est ainsi."),
        ("nl", "En zo was het, maar toen was het er ook niet meer."),
    ],
)
def test_function_words_that_are_not_on_the_stop_list_give_no_phrases(method, lang, text):
    assert kq.extract(text, method=method, lang=lang) == []


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("lang", "frame"),
    [
        ("en", "The farmers talked about {} again."),
        ("fr", "Les médecins parlent de {} encore."),
        ("nl", "Het bedrijf zoekt mensen voor {} dit jaar."),
    ],
)
def test_codes_and_names_with_signs_are_found_whatever_the_tagger_says(method, lang, frame):
    names = ["H5N1", "COVID-19", "mRNA-1273", "F-35", "IPv6", "p53", "5G", "C++", "C#", ".NET", "P&G", "Node.js"]
    found = kq.Extractor(method, lang=lang).pipe(map(frame.format, names))
    assert [
        name for name, phrases in zip(names, found, strict=True) if not any(name in phrase.text for phrase in phrases)
    ] == []


def test_a_dutch_place_keeps_its_apostrophe():
    assert lower(kq.extract("Zij woont in 's-Gravenhage.", lang="nl", top=1)) == ["'s-gravenhage"]


@pytest.mark.parametrize("gap", ["\n", "\r\n"])
def test_the_items_of_a_bare_list_or_table_stay_apart(gap):
    items = ["flood barrier", "storm surge", "river authority", "harbour plan"]
    for text in (gap.join(items), "{}\t{}{gap}{}{gap}{}".format(*items, gap=gap)):
        assert sorted(lower(kq.extract(f"It is so.{gap * 2}{text}{gap}", method="tfidf", lang="en"))) == sorted(items)


@pytest.mark.parametrize(
    "text", ["New flood\nbarrier", "We built a flood\nbarrier last\nyear.", "Town gets a\nflood\nbarrier"]
)
def test_short_wrapped_lines_are_not_a_list(text):
    assert any("flood barrier" in phrase for phrase in lower(kq.extract(text, method="tfidf", lang="en")))

import gzip

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from keyquorum import Document
from keyquorum.text.analysis import analyse
from keyquorum.text.frequencies import zipf_table
from keyquorum.text.hashing import key_hashes
from keyquorum.text.keys import phrase_key
from keyquorum.text.languages import LANGUAGES
from keyquorum.text.tagger import shipped_tagger
from keyquorum.text.tags import TAG_ID, TAGS
from keyquorum.text.tokens import normal_form


def analysed(text, lang="en", title=None):
    return analyse([Document(text, title=title)], LANGUAGES[lang])


def words_where(analysis, chosen):
    return [analysis.text(token, token + 1) for token in np.flatnonzero(chosen)]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_sentences_end_at_stops_blank_lines_and_the_title(line_end):
    text = 'One line\nwraps. "Dr. Smith left." She is in the U.S. The end\n \nNew paragraph'.replace("\n", line_end)
    analysis = analysed(text, title="A title")
    assert words_where(analysis, analysis.opens_sentence) == ["A", "One", '"', "She", "The", "New"]


@pytest.mark.parametrize(
    ("lang", "text", "tags"),
    [
        ("en", "The old harbour closed in winter.", "DET ADJ NOUN VERB ADP NOUN PUNCT"),
        ("fr", "Le vieux port du village est fermé.", "DET ADJ NOUN ADP NOUN AUX VERB PUNCT"),
        ("nl", "De oude haven ligt in Gent.", "DET ADJ NOUN VERB ADP PROPN PUNCT"),
        ("de", "Der alte Hafen liegt in Hamburg.", "DET ADJ NOUN VERB ADP PROPN PUNCT"),
        ("es", "El gobierno cerró la frontera del país.", "DET NOUN VERB DET NOUN ADP NOUN PUNCT"),
        ("it", "Il governo chiude la frontiera del paese.", "DET NOUN VERB DET NOUN ADP NOUN PUNCT"),
        ("pt", "O governo fechou a fronteira do país.", "DET NOUN VERB DET NOUN ADP NOUN PUNCT"),
    ],
)
def test_tags(lang, text, tags):
    assert [TAGS[tag] for tag in analysed(text, lang).tag] == tags.split()


@pytest.mark.parametrize(("lang", "least"), [("en", 0.95), ("fr", 0.95), ("nl", 0.935)])
def test_tagger_accuracy(data, lang, least):
    with gzip.open(data / "ud" / lang / "test.conllu.gz", "rt", encoding="utf-8") as file:
        rows = [row for line in file if (row := line.split("\t"))[0].isdigit()]
    sentence = np.cumsum([row[0] == "1" for row in rows]) - 1
    tags = shipped_tagger(lang).tag([normal_form(row[1]) for row in rows], np.arange(len(rows)), sentence)
    assert np.mean(tags == [TAG_ID[row[3]] for row in rows]) >= least


def test_entities():
    english, german = analysed("Officials met the Red Cross in Geneva."), analysed("Der Hafen liegt in Hamburg.", "de")
    assert words_where(english, english.is_entity) == ["Red", "Cross", "Geneva"]
    assert words_where(german, german.is_entity) == ["Hamburg"]


def test_acronyms_are_not_stop_words():
    analysis = analysed("The US told us about it.")
    assert words_where(analysis, analysis.is_content) == ["US", "told"]


@given(
    st.lists(st.sampled_from(["High-tech", "high", "tech", "C++", "cafe\u0301s", "COVID-19", ",", "of"]), min_size=1)
)
def test_a_span_has_the_key_and_hash_of_its_text(words):
    analysis = analysed("Before it " + " ".join(words))
    key = phrase_key(" ".join(words), "en")
    assert analysis.key(2, len(analysis)) == key
    assert analysis.hash_spans(np.array([2]), np.array([len(analysis)])) == key_hashes([key])


def test_hashes_that_stored_files_rely_on_do_not_change():
    assert key_hashes(["flood barrier", "barrier flood"]).tolist() == [14015271809131300972, 5518571710218528756]


def test_dutch_stems_keep_the_word_recognisable():
    assert phrase_key("Gemeenten", "nl") == phrase_key("gemeente", "nl") == "gemeent"


def test_frequencies_are_those_of_wordfreq():
    from wordfreq import zipf_frequency

    for word in ("de", "haven", "warmtepomp"):
        assert zipf_table("nl")[word] == pytest.approx(zipf_frequency(word, "nl"), abs=0.011)

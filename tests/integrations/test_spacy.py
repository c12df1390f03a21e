import subprocess
import sys

import pytest
import spacy
from spacy.tokens import Doc, DocBin

import keyquorum as kq
import keyquorum.integrations.spacy_component


def tagged(nlp, text, tags):
    tokens = nlp.make_doc(text)
    return Doc(
        nlp.vocab, [token.text for token in tokens], [bool(token.whitespace_) for token in tokens], pos=tags.split()
    )


def test_the_factory_is_found_without_importing_keyquorum():
    program = "import spacy; nlp = spacy.blank('en'); nlp.add_pipe('keyquorum'); "
    program += "print(nlp('A flood barrier.')._.keyphrases[0])"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "flood barrier"


def test_the_pipelines_tags_decide():
    nlp = spacy.blank("en")
    nlp.add_pipe("keyquorum", config={"method": "tfidf"})
    doc = nlp(tagged(nlp, "Floods damage homes", "VERB NOUN VERB"))
    assert [phrase.text for phrase in doc._.keyphrases] == ["damage"]


def test_a_language_that_has_no_tagger_here():
    nlp = spacy.blank("sv")
    nlp.add_pipe("keyquorum", config={"top": 1})
    text = "Den gamla hamnen stängs. Alla älskar den gamla hamnen."
    doc = nlp(tagged(nlp, text, "DET ADJ NOUN VERB PUNCT PRON VERB DET ADJ NOUN PUNCT"))
    assert "hamnen" in doc._.keyphrases[0].text
    assert [span.text for span in doc.spans["keyphrases"]] == [doc._.keyphrases[0].text] * 2
    with pytest.raises(kq.UsageError, match="after a tagger"):
        nlp(text)


def test_compounds_stay_whole_and_results_survive_serialisation():
    nlp = spacy.blank("en")
    nlp.add_pipe("keyquorum", config={"top": 1})
    docs = list(nlp.pipe(["🚲  Nurses debate end-of-life care.\n\nThey want end-of-life care.", ""]))
    assert [[phrase.text for phrase in doc._.keyphrases] for doc in docs] == [["end-of-life care"], []]
    stored = DocBin(docs=docs, store_user_data=True).to_bytes()
    copy = next(DocBin(store_user_data=True).from_bytes(stored).get_docs(nlp.vocab))
    assert copy._.keyphrases == docs[0]._.keyphrases


def test_a_wrong_setting_is_explained():
    with pytest.raises(kq.UsageError, match="top"):
        spacy.blank("en").add_pipe("keyquorum", config={"top": "five"})

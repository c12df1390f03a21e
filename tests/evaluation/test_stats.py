from dataclasses import replace

import pytest
from pytest import approx

import keyquorum as kq
from keyquorum import Document, Opinion


def test_annotators_and_keyphrases(panel):
    result = kq.stats([*panel, Document("Nobody read this one.", id="c", lang="en")])
    annotation, keyphrases = result.annotation, result.keyphrases
    assert (result.documents, annotation.annotated_documents, annotation.annotators) == (3, 2, 3)
    assert (annotation.min_opinions_per_document, annotation.max_opinions_per_document) == (2, 3)
    assert annotation.documents_by_annotator == {"ann": 2, "bob": 2, "cy": 1}
    assert annotation.documents_by_opinions == {0: 1, 2: 1, 3: 1}
    assert (keyphrases.total, keyphrases.per_opinion, keyphrases.per_document) == (7, 11 / 5, 3.5)
    assert keyphrases.lengths == approx({"1": 3 / 7, "2": 4 / 7, "3": 0, "4+": 0})
    assert (keyphrases.present, result.words_per_document) == approx((6 / 7, (9 + 6 + 4) / 3))


def test_recall_ceilings_and_what_a_pattern_misses():
    text = "The company hired Maria Lopez in London. She designed a model-based engine, and she resigned."
    chosen = ["company", "Maria Lopez", "resigned", "model", "aviation"]
    document = Document(text, id="d", lang="en", opinions=[Opinion("ann", chosen)])
    result = kq.stats([document], candidates="<NOUN>")
    own = result.candidates[0]
    assert [each.pattern for each in result.candidates] == ["<NOUN>", "sterckx", "noun-phrases", "wide", "ngrams"]
    assert (own.per_document, own.recall, own.recall_of_present) == (2, 1 / 5, 1 / 4)
    assert {miss.example: miss.tags for miss in own.missed} == {
        "Maria Lopez": "PROPN PROPN",
        "resigned": "VERB",
        "model": "(part of a token, or very long)",
    }
    assert result.candidates[3].recall == 3 / 5
    assert (result.entities_per_document, result.keyphrases.entities) == (2, 1 / 5)
    shares = {each.tags: (each.keyphrases, each.candidates) for each in result.tag_patterns}
    assert (shares["NOUN"], shares["(not in the text)"]) == ((1 / 5, 1), (1 / 5, 0))


def test_groups_are_described_as_they_would_be_alone(panel):
    part, alone = kq.stats(panel, by="group").groups["learning"], kq.stats(panel[1:])
    assert part.to_dict().items() <= alone.to_dict().items()


@pytest.mark.parametrize("text", ["", "!", "Rockets fly."])
@pytest.mark.parametrize("opinions", [[], [Opinion("ann", [])], [Opinion("ann", ["rocket"])]])
def test_collections_with_little_in_them(text, opinions):
    result = kq.stats([Document(text, lang="en", opinions=opinions)])
    assert result.to_dict()["documents"] == 1
    assert all(result.render(format) for format in ("table", "json", "html", "latex", "csv", "markdown"))


def test_a_language_with_no_tagger_is_counted_where_it_can_be(panel):
    with pytest.warns(kq.KeyquorumWarning, match="1 document in pl"):
        result = kq.stats([panel[0], replace(panel[1], lang="pl")])
    assert (result.annotation.opinions, result.words_per_document) == (5, 9)


def test_no_documents():
    with pytest.raises(kq.DataError, match="no documents"):
        kq.stats([])

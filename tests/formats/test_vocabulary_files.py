import pytest

from keyquorum import DataError, UsageError
from keyquorum.formats import source
from keyquorum.formats.vocabularies import as_concepts, read_lines, read_vocabulary


def test_a_vocabulary_may_be_longer_than_a_document(save, monkeypatch):
    pytest.importorskip("rdflib")
    monkeypatch.setattr(source, "MAX_CHARACTERS", 20)
    path = save("a.ttl", '<urn:1> <http://www.w3.org/2004/02/skos/core#prefLabel> "cow"@en .\n')
    assert [concept.uri for concept in read_vocabulary(path)] == ["urn:1"]


def test_a_line_of_a_list_in_another_encoding_is_named(save):
    with pytest.raises(DataError, match=r"a\.txt, line 2: These bytes"):
        read_lines(save("a.txt", "été\n".encode() + "café\n".encode("cp1252")))


def test_a_term_named_like_a_column_is_not_the_header(save):
    path = save("a.csv", "Our terms\nterm;synonyms\nlabel;tag\nname;\n")
    assert read_vocabulary(path) == as_concepts({"label": ["tag"], "name": []})


@pytest.mark.parametrize("content", ["dike\nflood\nname\nriver\n", "dike,levee\nconcept,idea\nriver,stream\n"])
def test_with_no_header_the_terms_above_such_a_term_are_not_lost(save, content):
    with pytest.raises(DataError, match="the header, or a term"):
        read_vocabulary(save("a.csv", content))


def test_a_missing_value_among_terms_is_named():
    assert as_concepts({"dike": None}) == as_concepts(["dike"])
    with pytest.raises(UsageError, match="one is nan"):
        as_concepts(["dike", float("nan")])

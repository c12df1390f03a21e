from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from keyquorum import DataError, Document, Opinion
from keyquorum.experiments.sample import draw_sample


def documents_with(*counts):
    return [
        Document(f"Text {number}", id=str(number), opinions=[Opinion(f"p{at}", ["text"]) for at in range(count)])
        for number, count in enumerate(counts)
    ]


def draw(documents, opinions=None, test_size=None, seed=0):
    return draw_sample(documents, opinions=opinions, test_size=test_size, seed=seed)


@given(st.integers(5, 60), st.none() | st.integers(1, 56))
def test_no_round_trains_on_what_it_tests(size, test_size):
    test_size = test_size and min(test_size, size - 4)
    sample = draw(documents_with(*[1] * size), test_size=test_size)
    for each in sample.rounds:
        assert sorted(each.test + each.training) == list(range(size))
        assert len(each.folds) == 4
        assert all(each.folds)
    assert len(sample.test) == len(set(sample.test)) == (test_size or size)


def test_a_large_collection_is_split_as_in_the_paper():
    sample = draw(documents_with(*[1] * 812))
    assert (len(sample.rounds), sample.training_size, len(sample.test)) == (1, 312, 500)
    assert sample.smaller_sizes == [5, 10, 25, 50, 100, 300]


@pytest.mark.parametrize(
    ("counts", "asked", "opinions", "kept"),
    [([2, 3, 6, 7, 8, 9, 9], None, 5, 5), ([1, 3, 3, 3, 4, 5], None, 3, 5), ([1, 2, 3, 3, 3, 4], 2, 2, 5)],
)
def test_documents_keep_equally_many_opinions(counts, asked, opinions, kept):
    sample = draw(documents_with(*counts), asked)
    assert [len({opinion.annotator for opinion in each.opinions}) for each in sample.documents] == [opinions] * kept
    assert f"with fewer than {opinions} opinions" in sample.notes[0]


def test_the_seed_decides_the_draw():
    documents = documents_with(*[8] * 9)
    assert draw(documents, seed=1) == draw(documents, seed=1) != draw(documents, seed=2)


def test_a_repeated_text_and_an_empty_opinion_do_not_count():
    documents = documents_with(*[1] * 5)
    copy = replace(documents[0], id="copy", text="Text\n0")
    sample = draw([*documents, copy, Document("Other", id="bare", opinions=[Opinion("p", [])])])
    assert sorted(document.id for document in sample.documents) == list("01234")
    assert "no keyphrases: 'bare'" in sample.notes[0]
    assert "same text as an earlier one: 'copy'" in sample.notes[1]


@pytest.mark.parametrize(
    ("counts", "options", "message"),
    [
        ([], {}, "0 documents and no keyphrases"),
        ([0] * 6, {}, "6 documents and no keyphrases"),
        ([3] * 4, {}, "at least 5 different documents"),
        ([3] * 6, {"opinions": 4}, "Lower --opinions"),
        ([3] * 6, {"test_size": 3}, "--test-size can be 2 at most"),
    ],
)
def test_too_little_is_refused(counts, options, message):
    with pytest.raises(DataError, match=message):
        draw(documents_with(*counts), **options)

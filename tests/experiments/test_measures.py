import pytest

from keyquorum import Document, Keyphrase, Opinion
from keyquorum.evaluation.scorer import Scorer
from keyquorum.evaluation.settings import PRESETS
from keyquorum.experiments.measures import Measures
from keyquorum.experiments.results import SystemScores
from keyquorum.experiments.sample import Round, Sample

ROW = SystemScores(key="row", name="Row", background=None, in_paper=False)


@pytest.fixture
def measures():
    """The four training documents want only "a", and the test document wants "a", "b" and "c"."""
    wanted = [["a"]] * 4 + [["a", "b", "c"]]
    documents = [
        Document("a b c d", id=str(number), lang="en", opinions=[Opinion("p", phrases)])
        for number, phrases in enumerate(wanted)
    ]
    sample = Sample(documents, 1, [Round((4,), ((0,), (1,), (2,), (3,)))], ())
    return Measures(sample, Scorer(documents, PRESETS["sterckx"].settings))


def ranked(measures, numbers, order):
    phrases = [Keyphrase(text, score=score) for text, score in zip(order, (0.9, 0.6, 0.3, 0.1), strict=True)]
    return measures.phrases(dict.fromkeys(numbers, phrases))


def test_the_threshold_suits_the_training_documents_not_the_test(measures):
    row = measures.system(ROW, ranked(measures, range(5), "abcd"))
    assert row.thresholds["pooled"] == [0.9]
    assert row.pooled["f1@tuned"].value == pytest.approx(0.5)
    assert row.pooled["f1@tuned"].development is None
    assert [score.value for score in row.by_phrases["pooled"][:4]] == pytest.approx([1 / 2, 4 / 5, 1, 6 / 7])


def test_a_trained_row_is_tuned_on_its_development_phrases(measures):
    row = measures.system(ROW, ranked(measures, [4], "abcd"), [ranked(measures, range(4), "bacd")])
    assert row.thresholds["pooled"] == [0.6]
    tuned, precision = row.pooled["f1@tuned"], row.pooled["precision@5"]
    assert (tuned.development, tuned.value) == pytest.approx((2 / 3, 4 / 5))
    assert (precision.development, precision.value) == pytest.approx((1 / 4, 3 / 4))

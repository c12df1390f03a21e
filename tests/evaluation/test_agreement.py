import csv
from dataclasses import replace
from statistics import mean, median, stdev

import krippendorff
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from statsmodels.stats.inter_rater import fleiss_kappa

import keyquorum as kq
from keyquorum import Document, Opinion

# Every word is a candidate, so the items do not depend on the tagger.
EACH_WORD = "<cat|dog|eel|fox|hen|owl>"
IN_TEXT = ["cat", "dog", "eel", "fox", "hen", "owl"]
OUTSIDE = ["yak", "red fox"]

panels = st.lists(st.lists(st.sets(st.sampled_from(IN_TEXT + OUTSIDE)), min_size=2, max_size=5), min_size=1, max_size=4)


def collection(panels, text="cat, dog, eel, fox, hen, owl"):
    return [
        Document(text, id=str(id), lang="en", opinions=[Opinion(f"p{at}", sorted(it)) for at, it in enumerate(panel)])
        for id, panel in enumerate(panels)
    ]


def measure(documents, **options):
    return kq.agreement(documents, **{"candidates": EACH_WORD, "resamples": 0, **options})


@pytest.mark.filterwarnings("ignore::keyquorum.KeyquorumWarning")
@given(panels, st.sampled_from(["add", "ignore"]), st.sampled_from(["stem", "exact"]))
def test_kappa_agrees_with_statsmodels_and_alpha_with_krippendorff(panels, outside, match):
    tables = []
    for panel in panels:
        items = set(IN_TEXT).union(*panel) if outside == "add" else IN_TEXT
        votes = np.array([sum(item in opinion for opinion in panel) for item in items])
        tables.append(np.column_stack([votes, len(panel) - votes]))
    result = measure(collection(panels), outside=outside, match=match)

    kappas = [fleiss_kappa(table) for table in tables if table.sum(axis=0).all()]
    expected = (mean(kappas), median(kappas)) if kappas else (None, None)
    assert (result.fleiss_kappa.mean, result.fleiss_kappa.median) == approx(expected)
    assert result.fleiss_kappa.no_variance == len(tables) - len(kappas)

    units = np.concatenate(tables)
    varied = units.sum(axis=0).all()
    alpha = krippendorff.alpha(value_counts=units, level_of_measurement="nominal") if varied else None
    assert result.krippendorff_alpha == approx(alpha)


@pytest.mark.filterwarnings("ignore::keyquorum.KeyquorumWarning")
@given(panels)
def test_agreement_ignores_the_order_of_documents_and_annotators(panels):
    documents = collection(panels)
    turned = [replace(document, opinions=document.opinions[::-1]) for document in documents[::-1]]
    first, second = (measure(each, resamples=30) for each in (documents, turned))
    for ours, theirs in zip(
        *(csv.DictReader(each.render("csv").splitlines()) for each in (first, second)), strict=True
    ):
        figures = [[float(row.pop(key) or -9) for key in ("value", "low", "high", "sd")] for row in (ours, theirs)]
        assert (ours, figures[0]) == (theirs, approx(figures[1], abs=1e-8))
    assert "nan" not in first.render("json").lower()


def test_pairwise_f1_overlap_and_annotators(panel):
    result = kq.agreement(panel, resamples=0)
    assert result.pairwise_f1 == approx(mean([mean([2 / 5, 4 / 5, 2 / 6]), 2 / 3]))
    curve = {point.annotators: point.keyphrases for point in result.overlap}
    assert [curve[share] for share in (0.3, 0.5, 0.6, 1)] == approx([1, 4 / 7, 3 / 7, 2 / 7])
    ann = result.annotators[0]
    assert (ann.name, ann.opinions, ann.keyphrases_per_opinion, ann.confirmed) == ("ann", 2, 1.5, 1)
    assert (ann.f1, ann.words_per_keyphrase) == approx((mean([mean([2 / 5, 4 / 5]), 2 / 3]), 4 / 3))
    assert [(half.annotators, half.share_of_opinions) for half in result.halves] == [(2, 0.8), (1, 0.2)]


def test_equally_active_annotators_have_no_halves():
    assert measure(collection([[{"cat"}, {"dog"}]])).halves == ()


def test_the_halves_part_where_activity_drops_nearest_the_middle():
    halves = measure(collection([[{"cat"}] * size for size in (7, 6, 4, 4)])).halves
    assert [(half.annotators, half.opinions) for half in halves] == [(4, 16), (3, 5)]


def test_two_spellings_of_a_candidate_are_two_items():
    opinions = [Opinion("a", ["état"]), Opinion("b", ["état", "etat"])]
    result = measure([Document("état, eau", id="d", lang="fr", opinions=opinions)], candidates="<état|eau>")
    assert result.fleiss_kappa.mean == approx(fleiss_kappa([[2, 0], [1, 1], [0, 2]]))


def test_kappa_without_the_texts_comes_with_a_warning():
    with pytest.warns(kq.KeyquorumWarning, match="No annotated phrase is a candidate"):
        assert measure(collection([[{"cat"}, {"cat", "dog"}]], text="")).pairwise_f1 == approx(2 / 3)


def test_an_empty_opinion_agrees_with_nobody_and_two_are_not_compared():
    with pytest.warns(kq.KeyquorumWarning, match="2 opinions with no phrase"):
        result = measure(collection([[{"cat"}, {"cat"}, set(), set()]]))
    assert result.pairwise_f1 == approx(1 / 5)


def test_a_lone_annotator_has_no_agreement():
    with pytest.warns(kq.KeyquorumWarning, match="No document has more than one opinion"):
        result = measure(collection([[{"cat"}], [{"dog"}]]), resamples=10)
    assert (result.fleiss_kappa.mean, result.krippendorff_alpha, result.pairwise_f1) == (None, None, None)
    assert "n/a" in str(result)


def test_documents_with_one_opinion_or_no_variance_stay_out_of_the_means():
    documents = collection([[{"cat"}, {"cat"}], [{"dog"}], [set(IN_TEXT), set(IN_TEXT)]])
    with pytest.warns(kq.KeyquorumWarning) as caught:
        result = measure(documents, resamples=10)
    assert [str(warning.message) for warning in caught] == [
        "Left out 1 document with only one opinion.",
        "Kappa is undefined for 1 document where every rating is the same.",
    ]
    assert (result.fleiss_kappa.mean, result.fleiss_kappa.documents, result.pairwise_f1) == (1, 1, 1)
    assert [each.fleiss_kappa for each in result.per_document().documents] == [1, None, None]


def test_a_language_with_no_tagger_still_has_pairwise_f1():
    documents = [replace(document, lang="sv") for document in collection([[{"katt"}, {"katter", "hund"}]])]
    with pytest.warns(kq.KeyquorumWarning, match="1 document in sv out of kappa"):
        result = measure(documents)
    assert (result.fleiss_kappa.mean, result.pairwise_f1) == (None, approx(2 / 3))


def test_scores_by_number_of_opinions():
    opinions = [{"cat"}, {"cat", "dog"}, {"eel"}, {"cat", "eel", "fox"}]
    documents = collection([opinions] * 20)
    humans, system = kq.agreement(documents, {"x": lambda _: ["cat"]}, metric="f1@1", resamples=0).panel_size
    alone = [1, 2 / 3, 0, 1 / 2]
    assert [point.opinions for point in humans.points] == [1, 2, 3]
    assert humans.points[-1].per_annotator == approx(mean([2 / 3, 0, 1 / 2, 0, 2 / 5, 1 / 2]), abs=0.01)
    assert (system.points[-1].references, system.points[-1].pooled) == approx((4, 2 / 5))
    for point in system.points:
        assert point.per_annotator == approx(mean(alone), abs=0.02)
        assert point.per_annotator_sd == approx(stdev(alone) / point.opinions**0.5, rel=0.05)


def test_groups_agree_as_they_would_alone(panel):
    part, alone = kq.agreement(panel, by="group").groups["space"], kq.agreement(panel[:1])
    assert part.to_dict().items() <= alone.to_dict().items()


def test_the_real_panel(data):
    result = kq.agreement(data / "evaluation" / "wikinews-fr.jsonl.gz")
    assert result.pairwise_f1 == approx(0.413, abs=0.0005)
    for name, value in [("pairwise_f1", result.pairwise_f1), ("krippendorff_alpha", result.krippendorff_alpha)]:
        low, high = result.intervals[name]
        assert low < value < high < low + 0.15

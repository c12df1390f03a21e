import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks, get_tags

import keyquorum as kq
from keyquorum import KeyphraseVectorizer

ENERGY = ["tidal turbines", "solar panels", "diesel generators"]
FARMING = ["wild bees", "apple orchards", "flower strips"]
FRAMES = ["The {} are near the {}.", "We wrote about the {} and about the {}.", "The {} depend on the {}."]
TEXTS = [
    frame.format(subjects[at], subjects[at - 1])
    for subjects in (ENERGY, FARMING)
    for frame in FRAMES
    for at in range(3)
]
LABELS = ["energy"] * 9 + ["farming"] * 9


def vectorizer(**options):
    return KeyphraseVectorizer(**{"lang": "en", **options})


def same(left, right):
    return left.shape == right.shape and np.allclose(left.toarray(), right.toarray(), rtol=1e-6, atol=0)


@pytest.mark.parametrize(
    "check",
    [
        "check_estimator_cloneable",
        "check_estimator_repr",
        "check_estimator_tags_renamed",
        "check_valid_tag_types",
        "check_no_attributes_set_in_init",
        "check_do_not_raise_errors_in_init_or_set_params",
        "check_parameters_default_constructible",
        "check_get_params_invariance",
        "check_set_params",
        "check_mixin_order",
        "check_transformers_unfitted",
    ],
)
def test_checks_that_need_no_data(check):
    getattr(estimator_checks, check)("KeyphraseVectorizer", KeyphraseVectorizer())


class NumbersAsTexts(KeyphraseVectorizer):
    """Reads each row of numbers as a text, so that the checks that make their own numeric data can run."""

    def __sklearn_tags__(self):
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = False, True
        return tags

    def fit_transform(self, rows, y=None):
        return super().fit_transform(self._texts(rows), y)

    def transform(self, rows):
        return super().transform(self._texts(rows))

    @staticmethod
    def _texts(rows):
        return [TEXTS[int(abs(row[0]) * 100) % len(TEXTS)] for row in np.asarray(rows)]


@pytest.mark.parametrize(
    "check",
    [
        "check_fit_score_takes_y",
        "check_estimators_overwrite_params",
        "check_dont_overwrite_parameters",
        "check_estimators_fit_returns_self",
        "check_estimators_unfitted",
        "check_estimators_pickle",
        "check_readonly_memmap_input",
        "check_pipeline_consistency",
        "check_methods_sample_order_invariance",
        "check_methods_subset_invariance",
        "check_dict_unchanged",
        "check_fit_idempotent",
        "check_fit_check_is_fitted",
        "check_fit2d_1sample",
    ],
)
def test_checks_that_need_data_on_texts(check):
    getattr(estimator_checks, check)("KeyphraseVectorizer", NumbersAsTexts(lang="en"))


def test_it_declares_text_input():
    tags = get_tags(vectorizer()).input_tags
    assert (tags.string, tags.two_d_array) == (True, False)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"method": "tfidf", "top": 1},
        {"style": "tags", "diversity": 1, "block": ["bees"]},
        {"candidates": "<NOUN>"},
        {"vocabulary": ["wild bee"], "vocabulary_mode": "favour"},
        {"lang": "sv", "fallback": True},
    ],
    ids=str,
)
def test_cells_are_the_extractors_scores_by_key(options):
    fitted = vectorizer(**options)
    matrix, keys = fitted.fit_transform(TEXTS), fitted.get_feature_names_out()
    expected = [{p.key: p.score for p in found} for found in kq.Extractor(**{"lang": "en", **options}).pipe(TEXTS)]
    assert [dict(zip(keys[row.indices], row.data, strict=True)) for row in matrix] == expected
    assert list(keys) == sorted(keys) == sorted(fitted.vocabulary_, key=fitted.vocabulary_.get)
    assert (matrix.format, matrix.dtype, matrix.has_canonical_format) == ("csr", np.float64, True)


def test_variants_share_a_column_and_new_phrases_have_none():
    fitted = vectorizer(method="tfidf", binary=True).fit(["A Wild Bee.", "The wild bees.", "Some wild bees."])
    assert (list(fitted.get_feature_names_out()), list(fitted.phrases_)) == (["wild bee"], ["wild bees"])
    assert fitted.transform(["The solar panels.", "", "The wild bee."]).toarray().tolist() == [[0], [0], [1]]
    assert fitted.transform([]).shape == (0, 1)


@pytest.mark.parametrize(
    ("options", "keys"),
    [
        ({"min_df": 2}, ["pear", "plum"]),
        ({"min_df": 0.75}, ["plum"]),
        ({"max_df": 1}, ["fig"]),
        ({"max_df": 0.5}, ["fig", "pear"]),
        ({"max_features": np.int64(2)}, ["pear", "plum"]),
    ],
)
def test_pruning(options, keys):
    texts = ["The plums and the pears.", "The pears and the plums.", "The plums.", "The figs and the plums."]
    assert list(vectorizer(method="tfidf", **options).fit(texts).get_feature_names_out()) == keys


def test_a_row_depends_on_its_text_alone():
    fitted = vectorizer().fit(TEXTS)
    whole = fitted.transform(TEXTS)
    assert same(whole, vectorizer().fit_transform(TEXTS))
    assert all(same(fitted.transform([text]), row) for text, row in zip(TEXTS, whole, strict=True))


@pytest.mark.parametrize(
    "container",
    [
        iter,
        np.array,
        lambda texts: pd.Series(texts, index=range(len(texts), 0, -1)),
        lambda texts: [kq.Document(text, id="resampled") for text in texts],
        lambda texts: [{"text": text, "id": "resampled"} for text in texts],
    ],
)
def test_any_column_of_texts_will_do(container):
    assert same(vectorizer().fit_transform(container(TEXTS)), vectorizer().fit_transform(TEXTS))


@pytest.mark.filterwarnings("ignore::keyquorum.KeyquorumWarning")
def test_a_pickle_holds_the_files_and_a_clone_only_their_names(tmp_path):
    files = {"background": tmp_path / "own.background", "vocabulary": tmp_path / "terms.txt"}
    kq.background(TEXTS, lang="en").save(files["background"])
    files["vocabulary"].write_text("wild bee\nsolar panel\n")
    fitted = vectorizer(**files).fit(TEXTS)
    for path in files.values():
        path.unlink()
    assert same(pickle.loads(pickle.dumps(fitted)).transform(TEXTS), fitted.transform(TEXTS))
    assert clone(fitted).get_params() == fitted.get_params()
    with pytest.raises(NotFittedError):
        clone(fitted).get_feature_names_out()


def test_in_a_grid_search_over_a_pipeline():
    pipeline = make_pipeline(vectorizer(binary=True), LogisticRegression())
    grid = {"keyphrasevectorizer__method": ["default", "topicrank"], "keyphrasevectorizer__max_features": [1, None]}
    search = GridSearchCV(pipeline, grid, cv=3, error_score="raise").fit(TEXTS, LABELS)
    assert search.best_score_ == 1
    assert list(search.predict(["They bought the solar panels.", "I like the wild bees."])) == ["energy", "farming"]


def test_in_a_column_transformer():
    frame = pd.DataFrame({"text": TEXTS, "year": range(len(TEXTS))})
    columns = ColumnTransformer([("phrases", vectorizer(), "text")], remainder="passthrough", sparse_threshold=1)
    matrix, names = columns.fit_transform(frame), list(columns.get_feature_names_out())
    assert same(matrix[:, :-1], vectorizer().fit_transform(TEXTS))
    assert "phrases__wild bee" in names and len(names) == matrix.shape[1]


@pytest.mark.parametrize(
    ("options", "texts", "cause"),
    [
        ({}, "articles.csv", "not one str"),
        ({}, None, "not one NoneType"),
        ({}, pd.DataFrame({"text": TEXTS}), "one column of texts"),
        ({}, np.ones((3, 2)), "one column of texts"),
        ({}, pd.Series(["The bees.", None]), "Document 2"),
        ({}, [], "no texts"),
        ({}, ["", "and so"], "no text has a keyphrase"),
        ({"min_df": 100}, TEXTS, "Lower min_df"),
        ({"min_df": 1.5}, TEXTS, "min_df is"),
        ({"max_df": "all"}, TEXTS, "max_df is"),
        ({"max_features": 0}, TEXTS, "max_features is"),
        ({"method": "rake"}, TEXTS, "Unknown method"),
    ],
)
def test_bad_input_is_a_value_error_that_names_the_cause(options, texts, cause):
    unfitted = vectorizer(**options)
    with pytest.raises(ValueError, match=cause):
        unfitted.fit(texts)
    with pytest.raises(NotFittedError):
        unfitted.transform(TEXTS)

import pytest

from keyquorum import Document, UsageError
from keyquorum.text.analysis import analyse
from keyquorum.text.candidates import propose
from keyquorum.text.languages import LANGUAGES

TEXT = "The new flood barrier protects 400 homes in town."


def proposed(text, pattern="noun-phrases", lang="en", block=()):
    candidates = propose(analyse([Document(text)], LANGUAGES[lang]), pattern, block)
    return list(map(candidates.analysis.text, candidates.first, candidates.end))


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("noun-phrases", ["new flood barrier", "homes", "town"]),
        ("sterckx", ["new flood barrier", "400 homes in town"]),
        ("<NOUN> <in|at> <NOUN>", ["homes in town"]),
        ("<NOUN> | <NOUN> <NOUN>", ["flood barrier", "homes", "town"]),
        ("<DET> <*>{2}", ["The new flood"]),
    ],
)
def test_longest_matches(pattern, expected):
    assert proposed(TEXT, pattern) == expected


def test_wide_has_sub_spans_verbs_and_adjectives():
    assert {"new", "flood", "flood barrier", "new flood barrier", "protects"} <= set(proposed(TEXT, "wide"))


def test_ngrams_have_no_stop_word_at_either_end():
    assert proposed("The homes in town.", "ngrams") == ["homes", "homes in town", "town"]


def test_french_adjectives_follow_the_noun():
    assert proposed("Il prend une ligne ferroviaire moderne.", lang="fr") == ["ligne ferroviaire moderne"]


def test_dates_and_addresses_are_no_candidates():
    assert proposed("On Monday, 3 June 2024, the council put it on https://example.org/plan.") == ["council"]


def test_variants_merge_and_nested_occurrences_count():
    text = "A flood barrier failed. Flood barriers are old. They want a new flood-barrier."
    candidates = propose(analyse([Document(text)], LANGUAGES["en"]))
    assert candidates.keys() == [["flood barrier", "new flood barrier"]]
    assert (candidates.count.tolist(), candidates.proposed_count.tolist()) == ([3, 1], [2, 1])


def test_a_verb_is_not_an_occurrence_of_a_noun_with_its_stem():
    candidates = propose(analyse([Document("The government will govern.")], LANGUAGES["en"]))
    assert candidates.count.tolist() == [1]


def test_blocked_words_and_phrases_in_any_inflection():
    assert proposed(TEXT, block=["HOME", "new floods"]) == ["barrier", "town"]


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("nouns", "Choose noun-phrases"),
        ("<NN>+", "unknown tag 'NN'"),
        ("(<NOUN>", "Cannot read"),
        ("<NOUN> x", "Cannot read"),
    ],
)
def test_bad_patterns(pattern, message):
    with pytest.raises(UsageError, match=message):
        proposed(TEXT, pattern)


def test_only_a_participle_joins_a_noun_phrase():
    english = proposed(
        "Teachers feared COVID-19. The contract lets SpaceX carry cargo. We use a distributed system.", "wide"
    )
    assert [text for text in english if " " in text] == ["distributed system"]
    french = proposed("Les États-Unis critiquent les données recueillies.", "wide", "fr")
    assert [text for text in french if " " in text] == ["données recueillies"]


def test_an_acronym_that_is_spelt_like_a_stop_word():
    assert proposed("The WHO declared an emergency.") == ["WHO", "emergency"]


def test_a_capital_with_a_full_stop_is_an_initial_or_ends_the_sentence():
    assert proposed("It has vitamin C. Doctors met John F. Kennedy.") == ["vitamin C", "Doctors", "John F. Kennedy"]


@pytest.mark.parametrize(
    ("lang", "one", "other"),
    [
        ("en", "the NGO", "the NGOs"),
        ("en", "the flood", "the ﬂood"),
        ("en", "the government", "the govern-\nment"),
        ("en", "the long-term plan", "the long-\nterm plan"),
        ("fr", "les États-Unis", "les Etats-Unis"),
        ("fr", "le cœur", "le coeur"),
        ("nl", "de auto", "de auto's"),
    ],
)
def test_spellings_that_share_a_key(lang, one, other):
    assert propose(analyse([Document(f"{one}, {other}.")], LANGUAGES[lang])).count.tolist() == [2]

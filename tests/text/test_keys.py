import pytest

from keyquorum.text.keys import phrase_key, words


@pytest.mark.parametrize("word", ["काम", "हिन्दी", "தமிழ்", "كِتَاب", "น้ำ"])
def test_a_vowel_sign_stays_in_its_word(word):
    assert words(f"({word}) C++") == [word, "c++"]


@pytest.mark.parametrize(("lang", "one", "other"), [("pl", "zapora", "zapory"), ("cs", "přehrada", "přehrady")])
def test_inflections_share_a_key_without_a_tagger(lang, one, other):
    assert phrase_key(one, lang) == phrase_key(other, lang)

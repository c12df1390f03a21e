import pytest
from hypothesis import given
from hypothesis import strategies as st

from keyquorum.text.languages import LANGUAGES
from keyquorum.text.tokens import normal_form, tokenise


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("en", "AT&T's C++, C# and .NET.", "AT&T 's C++ , C# and .NET ."),
        ("en", "She doesn’t, can't and won't.", "She does n't , ca n't and wo n't ."),
        ("en", "Mr. O'Brien paid $1,000.50 in the U.S. today", "Mr. O'Brien paid $ 1,000.50 in the U.S. today"),
        ("en", "end-of-\r\n  life, pre- and\npost-war", "end-of-life , pre - and post-war"),
        (
            "en",
            "See https://example.org/a?b=c. Mail a.b@example.org.",
            "See https://example.org/a?b=c . Mail a.b@example.org .",
        ),
        ("en", "har\xadbour cafe\u0301 _word_ Node.js sold.Barley", "harbour café _ word _ Node.js sold . Barley"),
        (
            "fr",
            "L’homme qu'il a-t-il vu aujourd'hui au rendez-vous",
            "L' homme qu' il a -t-il vu aujourd'hui au rendez-vous",
        ),
        ("nl", "'s Avonds rijden auto's voor in-\nen uitvoer", "'s Avonds rijden auto's voor in - en uitvoer"),
        ("it", "dell'acqua e un’isola", "dell' acqua e un' isola"),
    ],
)
def test_tokens(lang, text, expected):
    assert [normal_form(token) for token in tokenise(text, LANGUAGES[lang]).written] == expected.split(" ")


@given(st.text() | st.text("ab Z.-'’\n\r\xad\u0301&+#1,@🚲"), st.sampled_from(list(LANGUAGES.values())))
def test_offsets_are_exact_and_no_letter_is_lost(text, language):
    tokens = tokenise(text, language)
    assert [text[start:end] for start, end in zip(tokens.starts, tokens.ends, strict=True)] == tokens.written
    assert all(tokens.written)
    assert all(tokens.starts[1:] >= tokens.ends[:-1])
    assert [*filter(str.isalnum, "".join(tokens.written))] == [*filter(str.isalnum, text)]

import pytest
from hypothesis import given
from hypothesis import strategies as st

import keyquorum as kq
from keyquorum.formats.markdown import parse

PAGE = """---
author: Somebody
lang: en-GB
---
# The *big* rocket

A **solid** [booster](https://example.org/a_(b) "hover") with `fuel_pump` &amp; <b>wings</b>.
![badge](x.png) <!-- hidden
note -->

```python
import secret
```

    indented code

- first item
    continued here

[ref]: https://example.org/target
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_only_prose_is_left_and_it_stays_in_place(line_end):
    content = PAGE.replace("\n", line_end)
    document = parse(content)
    assert (document.title, document.lang) == ("The big rocket", "en")
    assert " ".join(document.text.split()) == "A solid booster with fuel_pump & wings . first item continued here"
    assert document.text.index("booster") == content.index("booster")


def test_a_title_in_the_front_matter_wins():
    document = parse('---\ntitle: "Mine"\n---\n# Introduction\n\nText')
    assert (document.title, document.text.split()) == ("Mine", ["Introduction", "Text"])


def test_a_heading_does_not_run_into_the_next_line():
    assert parse("Start.\n\n## Rocket\nEngines fire.").text == "Start.   \n\nRocket\u2029Engines fire."


@pytest.mark.parametrize("text", ["snake_case and 2 * 3 < 7, C# [sic]", "a < b and c > d"])
def test_plain_prose_is_unchanged(text):
    assert parse(text).text == text


@given(st.text("ab \n\r#*_`[]()<>!-\\&;=~", max_size=60))
def test_length_never_changes(content):
    assert len(parse(content).text) == len(content)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("Caf&eacute;s don&rsquo;t close", "Cafés don’t close"),
        ("**S**olar snake\\_case", "Solar snake_case"),
        ("[NASA](https://example.org)'s rover", "NASA's rover"),
        ("<div>One<br>two<script>var hidden</script></div>", "One two"),
    ],
)
def test_markup_inside_a_word_does_not_cut_it(content, words):
    assert parse(content).text.split() == words.split()


@pytest.mark.parametrize("content", ["- solar power\n- wind farms", "|solar power|wind farms|\n|-|-|"])
def test_items_and_cells_are_separate_phrases(content):
    phrases = kq.extract(parse(content).text, lang="en", method="tfidf")
    assert {phrase.text for phrase in phrases} == {"solar power", "wind farms"}

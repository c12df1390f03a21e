import csv
import io
import json
from html import unescape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from keyquorum import Document, Keyphrase, Ranking, Span
from keyquorum.formats.highlighting import highlight, segments
from keyquorum.formats.results import RESULT_FORMATS

WHY = {"explanation": [{"reason": "in the title", "effect": 0.5}]}
DOCUMENT = Document("<img src=x> solar wind speed", id="a\x1b[2J", title="Solar <wind>")
PHRASES = [
    Keyphrase(
        "solar wind", "k", 0.75, (Span("text", 12, 22), Span("title", 0, 5)), "Wind", "https://example.org/w", WHY
    ),
    Keyphrase("=風", None, 0.5, (Span("text", 18, 28),), "Bad", "javascript:alert(1)"),
]
RESULTS = [(DOCUMENT, Ranking(DOCUMENT.id, PHRASES, lang="en")), (Document("", id="b"), Ranking("b", []))]


def write_results(pairs, stream, format):
    RESULT_FORMATS[format].write((RESULT_FORMATS[format].render(*pair) for pair in pairs), stream)


def written(format):
    stream = io.StringIO()
    write_results(RESULTS, stream, format)
    return stream.getvalue()


def test_table():
    assert written("table").splitlines() == [
        "a\ufffd[2J  [en]  Solar <wind>",
        "   1  solar wind  0.750  Wind  https://example.org/w  in the title (+0.50)",
        "   2  =風         0.500  Bad  javascript:alert(1)",
        "",
        "b",
        "      (no keyphrases)",
    ]


def test_json_lines():
    assert [json.loads(line) for line in written("jsonl").splitlines()] == [ranking.to_dict() for _, ranking in RESULTS]


def test_csv():
    rows = list(csv.DictReader(io.StringIO(written("csv"))))
    assert [(row["rank"], row["keyphrase"], row["explanation"]) for row in rows] == [
        ("1", "solar wind", "in the title (+0.50)"),
        ("2", "'=風", ""),
        ("", "", ""),
    ]


def test_html_keeps_text_as_text():
    page = written("html")
    assert "<img" not in page and "\x1b" not in page and 'href="javascript' not in page
    assert '<a href="https://example.org/w"' in page and "in the title" in page
    assert '<mark data-phrases="1">Solar</mark> &lt;wind&gt;' in page
    assert '<mark data-phrases="1">solar </mark><mark data-phrases="1 2">wind</mark>' in page


@pytest.mark.parametrize("format", sorted(RESULT_FORMATS.keys() - {"parquet", "xlsx"}))
def test_each_document_is_written_before_the_next_is_read(format):
    stream = io.StringIO()

    def results():
        yield RESULTS[0]
        assert "solar wind" in stream.getvalue()

    write_results(results(), stream, format)


@given(st.text("a<&\n", max_size=12), st.lists(st.lists(st.tuples(st.integers(0, 14), st.integers(0, 14)), max_size=3)))
def test_marks_cover_exactly_the_spans(text, groups):
    phrases = [Keyphrase("x", spans=tuple(Span("text", *ends) for ends in group)) for group in groups]
    covering = [indices for piece, indices in segments(text, phrases) for _ in piece]
    expected = [tuple(n for n, g in enumerate(groups) if any(s <= i < e for s, e in g)) for i in range(len(text))]
    assert covering == expected
    assert unescape(highlight(text, [])) == text

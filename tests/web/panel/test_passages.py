import html
import re

from hypothesis import given
from hypothesis import strategies as st

from keyquorum.documents import Document
from keyquorum.keyphrases import Span
from keyquorum.text.languages import LANGUAGES
from keyquorum.web.panel import briefings, markup
from keyquorum.web.panel.passages import Passage, fold

PIECES = [
    "wind",
    "Wind",
    "farm",
    "cafe\u0301",
    "l’eau",
    "👩‍🚀",
    "𝒜",
    " ",
    "  ",
    "\r\n",
    "\n\n",
    "\xa0",
    ",",
    "<b>",
    "&",
]
texts = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)


@given(texts, texts, st.sampled_from([*LANGUAGES, "sv"]), st.data())
def test_spans_quote_the_marked_words(title, text, lang, data):
    passage = Passage.tokenised(title, "wind " + text, lang)
    first = data.draw(st.integers(0, len(passage) - 1))
    last = data.draw(st.integers(first, len(passage) - 1))
    if passage.is_phrase(first, last):
        phrase, document = passage.keyphrase(first, last), Document(passage.text, title=title)
        quotes = [" ".join(document.quote(span).split()) for span in phrase.spans]
        assert phrase.text in quotes
        assert len({fold(quote).replace(" ", "") for quote in quotes}) == 1


@given(texts)
def test_the_page_shows_every_character_but_white_space(text):
    shown = html.unescape(re.sub("<[^>]*>", "", markup.for_marking(Passage.tokenised("", text, "en"))["text"]))
    assert "".join(shown.split()) == "".join(text.split())


def test_every_occurrence_gets_a_span_and_parts_of_words_do_not():
    passage = Passage.tokenised("Wind farm", "  🎉 WIND\r\nfarm, headwind farm", "en")
    assert passage.keyphrase(0, 1).spans == (Span("title", 0, 9), Span("text", 4, 14))


def test_wrapped_lines_flow_and_paragraphs_stay_apart():
    shown = markup.shaded(Passage.tokenised("", "One long\r\nline.\r\n\r\nTwo", "en"))["text"]
    assert shown == 'One long line.<span class="break">\n</span>Two'


def test_an_endless_paragraph_is_broken_after_sentences():
    shown = markup.shaded(Passage.tokenised("", "The tram runs again. " * 200, "en"))["text"]
    assert shown.count('again.<span class="break">') == shown.count("<span") == 2


def test_the_briefing_markup():
    assert briefings.as_html("# Hi\nOne\n**two**\n\n- a\n- [[b]]\n> c < d") == (
        "<h2>Hi</h2>\n<p>One <strong>two</strong></p>\n<ul><li>a</li><li><mark>b</mark></li></ul>\n"
        "<blockquote><p> c &lt; d</p></blockquote>"
    )


def test_each_language_is_cut_by_its_own_rules():
    assert Passage.tokenised("", "dell'acqua", "it").written == ["dell'", "acqua"]
    assert Passage.tokenised("", "dell'acqua", "sv").written == ["dell'acqua"]


def test_a_long_document_travels_compressed(site):
    (ann,) = site.create(documents=[{"id": "a", "lang": "en", "text": "The tram runs again. " * 1000}]).invite()
    assert 5 * len(ann.get("/work/annotate/", HTTP_ACCEPT_ENCODING="gzip").content) < len(ann.work().html)

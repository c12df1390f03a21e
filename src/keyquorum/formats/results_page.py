"""One self-contained HTML page of documents with their phrases highlighted."""

import re
from base64 import b64encode
from collections.abc import Iterable
from hashlib import sha256
from importlib.resources import files
from typing import TextIO

from keyquorum.documents import Document
from keyquorum.formats.explanations import reasons
from keyquorum.formats.highlighting import highlight, html_text
from keyquorum.keyphrases import Keyphrase
from keyquorum.runs import Ranking
from keyquorum.version import __version__
from keyquorum.wording import counted

_BLANK_LINES = re.compile(r"\n(?:[ \t\r]*+\n)++|\u2029")
_WEB_ADDRESS = re.compile(r"https?://[^\s\x00-\x1f]+", re.IGNORECASE)


def write_page(articles: Iterable[str], stream: TextIO) -> None:
    style, script = (
        files("keyquorum.formats").joinpath(f"results_page.{kind}").read_text("utf-8") for kind in ("css", "js")
    )
    digest = b64encode(sha256(script.encode()).digest()).decode()
    stream.write(
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        '<meta http-equiv="Content-Security-Policy" '
        f"""content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'">\n"""
        f"<title>Keyphrases</title>\n<style>\n{style}</style>\n</head>\n<body>\n"
        "<header><h1>Keyphrases</h1>\n"
        '<input type="search" placeholder="Filter by phrase, title or id" aria-label="Filter documents" hidden>'
        "</header>\n<main>\n"
    )
    count = 0
    for text in articles:
        stream.write(text)
        count += 1
    stream.write(
        f"</main>\n<footer>{counted(count, 'document')} · Keyquorum {__version__}</footer>\n"
        f"<script>{script}</script>\n</body>\n</html>\n"
    )


def article(document: Document, ranking: Ranking) -> str:
    phrases = ranking.keyphrases
    lang = ranking.lang or document.lang
    lang_attribute = f' lang="{html_text(lang)}"' if lang else ""
    facts = (ranking.id if document.title else None, lang, document.group, ranking.system)
    title = highlight(document.title, phrases, "title") if document.title else html_text(ranking.id)
    text = _BLANK_LINES.sub("\n\n", highlight(document.text, phrases).strip())
    best = max((phrase.score or 0 for phrase in phrases), default=0)
    items = "\n".join(_item(phrase, rank, best) for rank, phrase in enumerate(phrases, start=1))
    listing = f"<ol{lang_attribute}>\n{items}\n</ol>" if phrases else '<p class="none">No keyphrases.</p>'
    return (
        f'<article>\n<div class="head"><h2 dir="auto"{lang_attribute}>{title}</h2>\n'
        f'<p class="facts">{" · ".join(html_text(fact) for fact in facts if fact)}</p></div>\n'
        f'<div class="phrases">{listing}</div>\n'
        f'<div class="text" dir="auto" tabindex="0"{lang_attribute}>{text}</div>\n'
        "</article>\n"
    )


def _item(phrase: Keyphrase, rank: int, best: float) -> str:
    share = max(phrase.score or 0, 0) / best if best > 0 else 0
    times = f'<span class="times">×{len(phrase.spans)}</span>' if len(phrase.spans) > 1 else ""
    score = "" if phrase.score is None else f'<span class="score">{phrase.score:.3f}</span>'
    why = "".join(f"<li>{html_text(reason)} <b>{effect:+.2f}</b></li>" for reason, effect in reasons(phrase))
    why = why and f'<ul class="why" lang="en">{why}</ul>'
    return (
        f'<li><button type="button" data-phrases="{rank}" style="--share:{share:.2f}">'
        f"<bdi>{html_text(phrase.text)}</bdi>{times}{score}</button>{_concept(phrase)}{why}</li>"
    )


def _concept(phrase: Keyphrase) -> str:
    """The vocabulary's term, as a link only if its URI is a web address."""
    if phrase.uri and _WEB_ADDRESS.fullmatch(phrase.uri):
        content = f'<a href="{html_text(phrase.uri)}" rel="noreferrer">{html_text(phrase.label or phrase.uri)}</a>'
    else:
        content = html_text(" ".join(filter(None, (phrase.label, phrase.uri))))
    return content and f'<p class="concept">{content}</p>'

"""The compiled catalogues are committed, so that users need no gettext tools. These tests keep them current."""

import ast
import gettext
import re
import textwrap

import pytest
from django.utils.translation.template import templatize

from keyquorum.web.panel.settings import HERE

STRING = r"""(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')"""


def messages_in_use():
    sources = [path.read_text(encoding="utf-8") for path in HERE.rglob("*.py")]
    sources += [templatize(path.read_text(encoding="utf-8")) for path in HERE.rglob("*.html")]
    calls = re.findall(rf"\b(?:_|gettext)\(((?:\s*u?{STRING})+)\s*\)", "\n".join(sources))
    return {ast.literal_eval(f"({textwrap.dedent(call)})") for call in calls}


@pytest.mark.parametrize("lang", ["fr", "nl"])
def test_every_message_is_translated_and_compiled(lang):
    folder = HERE / "locale" / lang / "LC_MESSAGES"
    entries = re.findall(rf"msgid ({STRING})\nmsgstr ({STRING})\n\n", (folder / "django.po").read_text("utf-8") + "\n")
    written = {ast.literal_eval(message): ast.literal_eval(translation) for message, translation in entries}
    assert written.keys() == messages_in_use()
    with (folder / "django.mo").open("rb") as file:
        compiled = gettext.GNUTranslations(file)
    for message, translation in written.items():
        assert compiled.gettext(message) == translation
        assert sorted(re.findall(r"%\(\w+\)s", message)) == sorted(re.findall(r"%\(\w+\)s", translation))
        assert not re.search("""["'<&]""", translation), "Django does not escape translations of literals"


def test_the_browsers_language_is_used_until_another_is_chosen(site):
    (ann,) = site.create().invite()
    assert "Uw trefwoorden" in ann.get("/work/annotate/", HTTP_ACCEPT_LANGUAGE="nl-BE").text
    page = ann.post("/language/", {"language": "fr", "next": "/work/annotate/"}, follow=True)
    assert "Vos mots-clés" in page.text and '<html lang="fr">' in page.text

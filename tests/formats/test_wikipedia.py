import bz2
from xml.sax.saxutils import escape

import pytest

import keyquorum as kq

pytest.importorskip("mwparserfromhell")

ARTICLE = """{{Infobox fusée|nom=Ariane|image=a.jpg}}__NOTOC__
[[Fichier:Ariane.jpg|vignette|Une [[légende]]]]
La '''fusée''' ({{API|fyze}}) est un [[véhicule spatial|véhicule]] à [[moteur]]s.<ref name="a">Note ''ouverte.</ref>
Elle pèse&nbsp;beaucoup<!-- vraiment ? -->, selon [https://example.org l'agence].
== Histoire ==
* premier vol
* second vol
{| class="wikitable"
| cellule
|}
Voir [[Star Wars: Andor]].
[[Catégorie:Espace]]
[[en:Rocket]]"""
PROSE = (
    "La fusée est un véhicule à moteurs. Elle pèse beaucoup, selon l'agence.\n\n"
    "premier vol\n\nsecond vol\n\nVoir Star Wars: Andor."
)


def page(id, title, *revisions, ns=0, more=""):
    texts = "".join(f"<revision><id>99</id><text>{escape(text)}</text></revision>" for text in revisions)
    return f"<page><title>{title}</title><ns>{ns}</ns><id>{id}</id>{more}{texts}</page>\n"


def dump(*pages):
    return (
        '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11" xml:lang="fr">\n<siteinfo>'
        '<namespaces><namespace key="0"/><namespace key="6">Fichier</namespace>'
        f'<namespace key="14">Catégorie</namespace></namespaces></siteinfo>{"".join(pages)}</mediawiki>'
    ).encode()


@pytest.mark.parametrize("name", ["frwiki-pages-articles.xml.bz2", "frwiki-pages-articles1.xml-p1p41242.bz2"])
def test_articles_are_read_as_prose(save, name):
    data = dump(
        page(3, "Fusée", "An older revision.", ARTICLE),
        page(4, "Fusees", "#REDIRECTION [[Fusée]]", more='<redirect title="Fusée"/>'),
        page(5, "Discussion:Fusée", "Bonjour.", ns=1),
        page(6, "Ébauche", "{{Ébauche}}"),
    )
    # A multistream dump is several compressed files end to end.
    path = save(name, bz2.compress(data[:400]) + bz2.compress(data[400:]))
    with pytest.warns(kq.KeyquorumWarning) as caught:
        assert kq.read(path) == [kq.Document(PROSE, id="3", title="Fusée", lang="fr")]
    assert [str(warning.message).split(":")[0] for warning in caught] == [
        "Left out 2 pages (a redirect, or not an article)",
        "Left out 1 article with no prose",
    ]


def test_the_first_article_comes_before_the_end_is_read(save):
    data = dump(*(page(number, f"P{number}", "Un texte. " * 50) for number in range(1000)))
    documents = kq.stream(save("wiki.xml", data[:-200]))
    assert next(documents).id == "0"
    with pytest.raises(kq.DataError, match=r"wiki\.xml: The dump is damaged or cut short"):
        list(documents)


@pytest.mark.parametrize("spoil", [lambda data: data[:-20], lambda data: data[:40] + bytes(20) + data[60:]])
def test_a_broken_download_says_so(save, spoil):
    with pytest.raises(kq.DataError, match=r"wiki\.xml\.bz2: The compressed file is damaged"):
        kq.read(save("wiki.xml.bz2", spoil(bz2.compress(dump(page(1, "A", ARTICLE))))))


def test_a_background_is_the_same_with_workers(cli, save, tmp_path, monkeypatch):
    monkeypatch.setattr("keyquorum.api.jobs.shards.SHARD_BYTES", 1000)
    pages = [page(number, f"P{number}", f"{ARTICLE} mot{number % 7}", ns=number % 5 // 4) for number in range(80)]
    one = cli("background", save("wiki.xml.bz2", bz2.compress(dump(*pages))), "-o", tmp_path / "one")
    two = cli("background", "-", "-o", tmp_path / "two", "--workers", 2, stdin=bz2.compress(dump(*pages)))
    assert "64 documents (fr)" in one.err and "Left out 16 pages" in two.err
    assert (tmp_path / "one").read_bytes() == (tmp_path / "two").read_bytes()


def test_any_format_may_be_bzipped(tmp_path):
    kq.write(["Un texte."], tmp_path / "a.jsonl.bz2")
    assert b"Un texte." in bz2.decompress((tmp_path / "a.jsonl.bz2").read_bytes())
    assert kq.read(tmp_path / "a.jsonl.bz2") == [kq.Document("Un texte.", id="1")]

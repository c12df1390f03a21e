"""HTML, PDF and Word files."""

from io import BytesIO

import pytest

import keyquorum as kq

docx = pytest.importorskip("docx")
pypdf = pytest.importorskip("pypdf")
pytest.importorskip("trafilatura")

FIRST = "The café by the harbour runs on solar power, and its owner says that the panels paid for themselves. " * 2
SECOND = "Wind turbines are next, although the town council has yet to agree on a site for the first of them. " * 2
PAGE = f"""<!doctype html><html><head><title>Solar power | The Gazette</title><script>var tracker;</script></head><body>
<nav><ul><li><a href="/">Home</a></li><li><a href="/sport">Sport</a></li></ul></nav>
<article><h1>Solar power</h1><p>{FIRST.replace("solar", "<b>solar</b>")}</p><h2>What next</h2><p>{SECOND}</p>
<ul><li>Panels &amp; masts</li><li>Batteries</li></ul></article>
<footer>All rights reserved</footer></body></html>"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_a_page_gives_its_title_and_main_text(save, encoding):
    text = "\n\n".join([FIRST.strip(), "What next", SECOND.strip(), "Panels & masts", "Batteries"])
    assert kq.read(save("news.html", PAGE.encode(encoding))) == [kq.Document(text, id="news", title="Solar power")]


def test_a_short_fragment_keeps_its_paragraphs_apart(save):
    assert kq.read(save("a.htm", "<p>Solar power</p><p>Wind farms</p>"))[0].text == "Solar power\n\nWind farms"


@pytest.mark.parametrize("content", ["", "<html><body><div id='app'></div><script>start()</script></body></html>"])
def test_a_page_with_no_text_says_so(save, content):
    with pytest.raises(kq.DataError, match=r"app\.html: The page has no text"):
        kq.read(save("app.html", content))


def pdf(*pages, password=None):
    """Each page is a list of lines, or None for a picture."""
    from pypdf.generic import DictionaryObject, NameObject, StreamObject

    def dictionary(**values):
        return DictionaryObject(
            {NameObject(f"/{k}"): NameObject(v) if type(v) is str else v for k, v in values.items()}
        )

    writer = pypdf.PdfWriter()
    for lines in pages:
        page = writer.add_blank_page(300, 300)
        font = dictionary(Type="/Font", Subtype="/Type1", BaseFont="/Helvetica")
        page[NameObject("/Resources")] = dictionary(Font=dictionary(F=font))
        content = StreamObject()
        if lines is None:
            content.set_data(b"q 300 0 0 300 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID \x80 EI Q")
        else:
            content.set_data(f"BT /F 9 Tf 12 TL 9 280 Td {' '.join(f'({line}) Tj T*' for line in lines)} ET".encode())
        page.replace_contents(content)
    if password is not None:
        writer.encrypt(password, "owner", algorithm="RC4-128")
    writer.write(data := BytesIO())
    return data.getvalue()


def test_a_pdf_gives_its_pages_with_broken_words_joined(save):
    path = save("paper.pdf", pdf(["Keyphrase extrac-", "tion is well-", "known."], [r"A well-known \256eld."]))
    text = "Keyphrase extraction is well-known.\n\nA well-known field."
    assert kq.read(path) == [kq.Document(text, id="paper")]


def test_a_heading_in_a_pdf_does_not_run_into_the_text(save):
    lines = ["Solar Power", "Panels are now on most roofs of New", "York, and more come."]
    assert kq.read(save("a.pdf", pdf(lines)))[0].text == f"{lines[0]}\n\n{lines[1]}\n{lines[2]}"


def test_a_scanned_pdf_says_so(cli, save):
    outcome = cli("extract", save("scan.pdf", pdf(None, None)))
    assert outcome.code == 1
    assert "scan.pdf: The PDF has no text, so it is probably scanned. Run OCR" in outcome.err


def test_scanned_pages_among_others_are_counted(save):
    with pytest.warns(kq.KeyquorumWarning, match=r"Left out 1 PDF page with no text, perhaps scanned:\n.*page 2"):
        assert kq.read(save("a.pdf", pdf(["Cover"], None, [])))[0].text == "Cover"


def test_only_a_password_for_reading_stops_a_pdf(save):
    assert kq.read(save("a.pdf", pdf(["Open"], password="")))[0].text == "Open"
    with pytest.raises(kq.DataError, match="has a password"):
        kq.read(save("b.pdf", pdf(["Shut"], password="secret")))


def test_a_word_file_gives_its_text_with_changes_accepted(tmp_path):
    from docx.oxml import parse_xml
    from docx.oxml.ns import nsdecls

    file = docx.Document()
    file.add_heading("Solar power", level=0)
    paragraph = file.add_paragraph("The café runs on ")
    paragraph._p.append(parse_xml(f"<w:del {nsdecls('w')}><w:r><w:delText>coal</w:delText></w:r></w:del>"))
    paragraph._p.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>sunlight</w:t></w:r></w:ins>"))
    box = "<w:txbxContent><w:p><w:r><w:t>Aside</w:t></w:r></w:p></w:txbxContent>"
    names = f'{nsdecls("w")} xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
    choices = f"<mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></mc:AlternateContent>"
    paragraph._p.append(parse_xml(f"<w:r {names}>{choices}</w:r>"))
    for cell, text in zip(file.add_table(1, 2).rows[0].cells, ("Panels", "Masts"), strict=True):
        cell.text = text
    file.save(tmp_path / "report.docx")
    text = "The café runs on sunlight\n\nAside\n\nPanels\n\nMasts"
    assert kq.read(tmp_path / "report.docx") == [kq.Document(text, id="report", title="Solar power")]


@pytest.mark.parametrize("name", ["a.pdf", "a.docx"])
@pytest.mark.parametrize("content", [b"", b"Plain text.", b"%PDF-1.4\n1 0 obj", b"PK\x05\x06" + bytes(18)])
def test_a_damaged_file_is_one_line_and_can_be_skipped(cli, save, name, content):
    path = save(name, content)
    outcome = cli("extract", path)
    assert (outcome.code, outcome.err.count("\n")) == (1, 1)
    assert f"{name}: This is not a" in outcome.err
    assert "1 broken file" in cli("extract", path, "--skip-errors").err


def test_a_text_beside_its_pdf_is_read_once(save, opinions, tmp_path):
    for name, content in {"a.pdf": pdf(["Old"]), "a.txt": "Clean", "a.key": "clean", "b.pdf": pdf(["New"])}.items():
        save(name, content)
    with pytest.warns(kq.KeyquorumWarning, match=r"1 file with a \.txt file of the same name"):
        documents = kq.read(tmp_path)
    assert [(d.id, d.text, opinions(d)) for d in documents] == [
        ("a", "Clean", {"annotator": ["clean"]}),
        ("b", "New", {}),
    ]


@pytest.mark.parametrize(("name", "extra"), [("a.pdf", "documents"), ("a.html", "documents"), ("a.parquet", "corpora")])
def test_a_missing_extra_is_named(cli, save, monkeypatch, name, extra):
    monkeypatch.setattr("keyquorum.extras.find_spec", lambda module: None)
    outcome = cli("extract", save(name, "x"))
    assert (outcome.code, f'".[{extra}]"' in outcome.err) == (2, True)


def test_a_short_page_has_no_menu_and_keeps_its_paragraphs(save):
    page = "<nav>Home</nav><article><h1>Water</h1><p>It is H<sub>2</sub>O.</p><ul><li>Ice</li><li>Steam</li></ul>"
    assert kq.read(save("a.html", page))[0].text == "It is H2O.\n\nIce\n\nSteam"


def test_a_teaser_does_not_hide_the_rest_of_a_page(save):
    page = f"<article><p>Read on.</p></article><div><p>{FIRST}</p><p>{SECOND}</p></div>"
    assert SECOND.strip() in kq.read(save("a.html", page))[0].text


@pytest.mark.parametrize(
    ("declared", "encoding", "text"),
    [
        ("koi8-r", "koi8_r", "Привет мир"),
        ("Shift_JIS", "shift_jis", "日本語のテキスト"),
        ("iso-8859-15", "iso8859_15", "Un cœur à 5 €"),
        ("iso-8859-1", "cp1252", "L’été à 5 €"),
        ("iso-8859-2", "utf_8", "Łódź"),
        ("utf-8", "cp1252", "L’été"),
    ],
)
def test_a_page_that_is_not_unicode_is_read_as_it_declares(save, declared, encoding, text):
    page = f'<html><head><meta charset="{declared}"></head><body><p>{text}</p></body></html>'
    assert kq.read(save("a.html", page.encode(encoding)))[0].text == text

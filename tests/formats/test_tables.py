import csv
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook, load_workbook

import keyquorum as kq
from keyquorum import DataError, Document, Keyphrase, KeyquorumWarning, Opinion, Ranking, Run, Span
from keyquorum.formats.spreadsheet import original_cell, safe_cell

CLEAN = [
    Document("Un café, s'il vous plaît.", id="1", title="Thé", opinions=[Opinion("annotator", ["café", "thé vert"])])
]
TEXT = CLEAN[0].text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize(
    "content",
    [
        f'id,title,text,keyphrases\n1,Thé,"{TEXT}",café; thé vert\n',
        f"Export, du 3 mai;;;\r\n\r\n ID ;Titre;TEXTE;Mots-clés\r\n;;;\r\n1;Thé;{TEXT};café, thé vert;;\r\n",
        f"sep=|\nHeadline|Body|Tags\nThé|{TEXT}|['café', 'thé vert']",
        f'title\ttext\tkeywords\rThé\t{TEXT}\t"café\nthé vert"\rtitle\ttext\tkeywords\r',
        f'id, title, text, keyword\n1, Thé, "{TEXT}", café\n,,,thé vert\n',
    ],
)
def test_tables_as_people_save_them(save, content, encoding):
    assert kq.read(save("1.csv", content.encode(encoding))) == CLEAN


def test_one_column_is_never_split(save):
    documents = kq.read(save("a.csv", 'text\nSummary, and no; maybe\n"Hi," she said\n"Two\nlines"\n'))
    assert [document.text for document in documents] == ["Summary, and no; maybe", '"Hi," she said', "Two\nlines"]


def test_commas_stay_in_phrases_when_the_file_has_semicolons(save, opinions):
    documents = kq.read(save("a.tsv", "text\tkeywords\na\tWashington, D.C.\nb\tx; y\n"))
    assert opinions(documents[0]) == {"annotator": ["Washington, D.C."]}


def test_rows_of_one_document_may_be_far_apart(save, opinions):
    path = save("a.csv", "doc,body,who,chosen\nb,B,p,x;y\na,A,p,\nb,,q,z\n")
    documents = kq.read(path, annotator_column="who", keyphrase_column="Chosen")
    assert [(d.id, d.text, opinions(d)) for d in documents] == [
        ("b", "B", {"p": ["x", "y"], "q": ["z"]}),
        ("a", "A", {"p": []}),
    ]


def test_a_row_per_phrase_may_have_offsets(save):
    [document] = kq.read(save("a.csv", "id,text,annotator,keyphrase,start,end\n1,ab ab,p,ab,0,2\n1,,p,ab,3,5\n"))
    assert document.opinions[0].keyphrases == (Keyphrase("ab", spans=(Span("text", 0, 2), Span("text", 3, 5))),)


def test_columns_named_like_our_keys_stay_the_users(save, tmp_path):
    documents = kq.read(save("a.csv", "text,version,runs\nA,3,12\n"))
    assert documents[0].extra == {"version": "3", "original_runs": "12"}
    kq.write(documents, tmp_path / "a.jsonl")
    assert kq.read(tmp_path / "a.jsonl") == documents


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name,story\na,b\n", "'name', 'story'.*--text-column"),
        ("id,text\n1,a\n2,b, c\n", "line 3: The row has 3 cells"),
        ("id,text\n1,a\nTotal\n", "line 3: The row ends before"),
        ('id,text\n1,"a\n2,b\n', "lines 2 to 3: A quoted cell"),
        ("id,text,text\n1,a,b\n", "Two columns"),
        ("id,text\n1,a\n1,b\n", "line 3: The id '1' is repeated"),
        ("id,text,annotator,keyphrases\n1,a,p,x\n1,b,q,y\n", "line 3.*another text"),
        ("id,text,annotator,keyphrases\n1,a,,x\n", "no annotator"),
    ],
)
def test_a_bad_table_is_explained(save, content, message):
    with pytest.raises(DataError, match=message):
        kq.read(save("a.csv", content))


def test_a_workbook_with_a_cover_sheet(tmp_path):
    workbook = Workbook()
    workbook.active.append(["Read me"])
    sheet = workbook.create_sheet("Articles")
    for row in (["Our articles"], [], ["ID", "Text", "Date"], [7.0, "A", datetime(2024, 5, 1)], [8, 1984]):
        sheet.append(row)
    workbook.save(tmp_path / "a.xlsx")
    with pytest.warns(KeyquorumWarning, match="1 other sheet"):
        documents = kq.read(tmp_path / "a.xlsx")
    assert documents == [Document("A", id="7", extra={"Date": "2024-05-01"}), Document("1984", id="8")]
    assert kq.read(tmp_path / "a.xlsx", sheet="articles") == documents


def test_formulas_stay_text(tmp_path):
    documents = [Document("=1+1", id="@a", title="x;=2", opinions=[Opinion("+p", ["-x"])])]
    kq.write(documents, tmp_path / "a.csv")
    kq.write(documents, tmp_path / "a.xlsx")
    assert list(csv.reader((tmp_path / "a.csv").read_text().splitlines()))[1] == ["'@a", "x;=2", "'=1+1", "'+p", "'-x"]
    assert {cell.data_type for cell in load_workbook(tmp_path / "a.xlsx").active[2]} == {"s"}


def test_a_text_too_long_for_excel_leaves_no_file(tmp_path):
    with pytest.raises(DataError, match="32,767"):
        kq.write(["a" * 40_000], tmp_path / "a.xlsx")
    assert not list(tmp_path.iterdir())


@given(st.text("'=+-@\t\r a"))
def test_safe_cells_can_be_undone(text):
    assert original_cell(safe_cell(text)) == text
    assert not safe_cell(text).lstrip().startswith(tuple("=+-@"))


awkward = st.lists(st.sampled_from([*"a é😀,;|\t\n\r\"'=[]\x0b\u2028", "_x000D_"]), max_size=8).map("".join)


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.csv", "a.tsv.gz", "a.xlsx"])
@settings(max_examples=25)
@given(text=awkward.filter(str.strip), phrases=st.lists(awkward, max_size=3))
def test_collections_round_trip(tmp_path_factory, name, text, phrases):
    opinions = [Opinion("p", phrases), Opinion("q", [])]
    documents = [
        Document(text, id="007", title=text, lang="nl", opinions=opinions),
        Document("b", id="8", extra={"x": text}),
    ]
    path = tmp_path_factory.getbasetemp() / name
    kq.write(documents, path)
    assert kq.read(path) == documents


@pytest.mark.parametrize("name", ["r.jsonl.gz", "r.json", "r.csv", "r.tsv", "r.xlsx"])
def test_runs_round_trip(tmp_path, name):
    phrases = [Keyphrase("=a; b, c", "k", -0.125, label="L", uri="urn:x"), Keyphrase("NA")]
    run = Run("r", [Ranking("1", phrases, lang="en", system="s"), Ranking("2", []), Ranking("3", ["x"], ranked=False)])
    kq.write_run(run, tmp_path / name)
    assert kq.read_run(tmp_path / name) == run


@pytest.mark.parametrize(
    "content",
    ["Doc ID;Rank;Keyword;Score\n1;2;b;0,25\n1;1;a;0,5\n", "id,keyphrases\n1,a; b\n", "id,phrase\n1,a\n1,b\n"],
)
def test_runs_of_other_tools(save, content):
    [ranking] = kq.read_run(save("r.csv", content))
    assert [phrase.text for phrase in ranking.keyphrases] == ["a", "b"]


@pytest.mark.parametrize(
    "content",
    ["id,rank,keyphrase\n1,1,a\n1,1,a\n", "id,keyphrases\n1,a\n1,b\n", "id,system,keyphrase\n1,s,a\n1,t,b\n"],
)
def test_two_rankings_of_one_document_are_not_joined(save, content):
    with pytest.raises(DataError, match="The id '1'"):
        kq.read_run(save("r.csv", content))


def test_a_space_that_opens_a_text_is_kept(save):
    assert kq.read(save("a.csv", "id,text\n1, indented\n"))[0].text == " indented"


def test_quotation_marks_do_not_merge_the_rows_of_an_unquoted_tsv(save):
    with pytest.warns(kq.KeyquorumWarning, match="lines 2 to 4"):
        documents = kq.read(save("a.tsv", 'id\ttext\n1\t"Open\n2\tplain\n3\tshut"\n4\tlast\n'))
    assert [document.text for document in documents] == ['"Open', "plain", 'shut"', "last"]


@pytest.mark.parametrize("texts", [['"Never shut', "plain"], ['"Open', 'a "word" here', "last"]])
def test_an_open_quotation_mark_in_an_unquoted_tsv_is_text(save, texts):
    content = "id\ttext\n" + "".join(f"{number}\t{text}\n" for number, text in enumerate(texts))
    assert [document.text for document in kq.read(save("a.tsv", content))] == texts


@pytest.mark.parametrize("text", ["one\ntwo", "one\n\ttwo", "one\n2\ttwo"])
def test_a_tsv_cell_keeps_its_lines_and_tabs(tmp_path, text):
    kq.write([text], tmp_path / "a.tsv")
    assert [document.text for document in kq.read(tmp_path / "a.tsv")] == [text]


def test_two_own_columns_of_one_name_are_both_kept(save):
    assert kq.read(save("a.csv", "text,note,note\nA,x,y\n"))[0].extra == {"note": "x", "note 3": "y"}


def test_a_total_under_a_run_is_not_a_document(save):
    with pytest.raises(DataError, match="line 3: The row has a rank or score but no keyphrase"):
        kq.read_run(save("r.csv", "id,keyphrase,score\n1,a,0.5\nTotal,,0.5\n"))


def test_a_table_saved_as_unicode_text_is_noticed(save):
    path = save("a.txt", "id\ttext\r\n7\tUn café\r\n".encode("utf-16"))
    with pytest.warns(KeyquorumWarning, match="--input-format csv"):
        kq.read(path)
    assert kq.read(path, format="tsv") == [Document("Un café", id="7")]


def test_a_table_of_one_document_is_named_by_its_file(save):
    assert [document.id for document in kq.read(save("report.csv", "text\nOne.\n"))] == ["report"]
    assert [document.id for document in kq.read(save("report.csv", "text\nOne.\nTwo.\n"))] == ["1", "2"]


@pytest.mark.parametrize(
    "names", ["keyphrases_anna,keyphrases_ben", "Keywords (anna),Keywords (ben)", "anna mots-clés,ben mots-clés"]
)
def test_a_column_for_each_annotator_is_found_by_name(save, opinions, names):
    with pytest.warns(KeyquorumWarning, match="for each annotator"):
        documents = kq.read(save("a.csv", f'text,{names}\nA b c.,a; b,"b, c"\nD.,,d\n'))
    assert list(map(opinions, documents)) == [{"anna": ["a", "b"], "ben": ["b", "c"]}, {"ben": ["d"]}]
    assert documents[0].extra == {}


@pytest.mark.parametrize("names", ["keywords_en,keywords_fr", "keywords_count,year", "keyword_1,keyword_2"])
def test_other_columns_are_not_annotators(save, names):
    (document,) = kq.read(save("a.csv", f"text,{names}\nA b.,a,b\n"))
    assert (document.opinions, list(document.extra)) == ((), names.split(","))


def test_the_annotators_columns_can_be_listed(save, opinions, cli):
    path = save("a.csv", "text,Anna,Ben,keywords\nA b.,a,b,c\n")
    columns = ["--keyphrase-column", "anna", "--keyphrase-column", "ben"]
    assert cli("convert", path, "-o", path.with_suffix(".jsonl"), *columns).code == 0
    assert opinions(kq.read(path.with_suffix(".jsonl"))[0]) == {"Anna": ["a"], "Ben": ["b"]}
    with pytest.raises(DataError, match="no column 'anna,ben,cy'"):
        kq.read(path, keyphrase_column="anna,ben,cy")

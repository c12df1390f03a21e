import csv
import io
from xml.etree import ElementTree

import pytest

from keyquorum.reports.figures import BarFigure, Bars, Histogram, Line, LineFigure
from keyquorum.reports.figures.canvas import Axis
from keyquorum.reports.model import Number, Report, Section, Table, count, p_value
from keyquorum.reports.renderers import RENDERERS

AWKWARD = "=1+1 <b>&</b> [red] | a_b \\x 100% \x1b[2J"


@pytest.fixture(autouse=True)
def wide_terminal(monkeypatch):
    monkeypatch.setenv("COLUMNS", "120")


def report(name="mine"):
    rows = [[name, Number(0.3126, (0.25, 0.375), 0.05, best=True), count(1200)], ["名前", Number(None), p_value(0.0)]]
    figure = BarFigure(title=name, categories=[name], series=[Bars(name, [0.3]), Bars("b", [None])], label=name)
    table = Table("Scores", ["System", "F1", "N"], rows, "A note.")
    return Report(name, [Section(name, [table, figure, name])], name, [name], "sig:1")


def test_terminal_columns_line_up_with_wide_letters():
    assert (
        "System   F1                             N\n"
        "──────   ───────────────────────   ──────\n"
        "mine     31.3* ±5.0 [25.0, 37.5]    1,200\n"
        "名前      n/a                      <0.001\n"
    ) in RENDERERS["table"](report())


def test_a_wide_table_goes_on_below_itself(monkeypatch):
    monkeypatch.setenv("COLUMNS", "35")
    lines = RENDERERS["table"](report()).splitlines()
    assert max(map(len, lines)) <= 35
    assert sum(line.startswith("System") for line in lines) == 2


def test_csv_has_the_values_themselves_and_no_formula():
    first = next(csv.DictReader(io.StringIO(RENDERERS["csv"](report(AWKWARD)))))
    assert [first[name] for name in ("column", "value", "low", "high", "sd", "signature")] == [
        *("F1", "0.3126", "0.25", "0.375", "0.05", "sig:1")
    ]
    assert first["system"].startswith("'=1+1")


@pytest.mark.parametrize(
    ("format", "escaped"),
    [
        ("table", "=1+1 <b>&</b> [red] | a_b \\x 100%"),
        ("markdown", r"| =1+1 \<b\>\&\</b\> \[red\] \| a\_b \\x 100%"),
        ("latex", r"\&\textless{}/b\textgreater{} {[}red{]} \textbar{} a\_b \textbackslash{}x 100\%"),
        ("html", "&lt;b&gt;&amp;&lt;/b&gt;"),
    ],
)
def test_users_text_stays_text(format, escaped):
    text = RENDERERS[format](report(AWKWARD))
    assert escaped in text
    assert "\x1b" not in text
    assert "sig:1" in text


def test_latex_makes_no_ligatures_and_spells_greek():
    text = RENDERERS["latex"](report('λ≥2 --top "x" ?`'))
    assert r"$\lambda$$\geq$2 -{}-top \texttt{\char34}x\texttt{\char34} ?\textasciigrave{} &" in text


def test_a_long_latex_table_goes_on_over_pages():
    table = Table("Scores", ["Id", "N"], [[f"d{number}", count(number)] for number in range(80)])
    pages = RENDERERS["latex"](Report("r", [Section("", [table])])).split(r"\clearpage")
    assert [page.count("\nd") for page in pages] == [36, 36, 8]


def test_the_page_stands_alone():
    page = RENDERERS["html"](report(AWKWARD))
    assert "<svg" in page
    assert not any(mark in page for mark in ("<b>", "<script", "src=", "http:", "https:", "<link"))


@pytest.mark.parametrize(
    "figure",
    [
        LineFigure(title="t", lines=[], x_label="x", y_label="y"),
        LineFigure(title="t", lines=[Line(AWKWARD, [5], [0.0], [(0, 0)])], x_label="x", y_label="y", log_x=True),
        LineFigure(title="t", lines=[Line("a", [0, 1], [None, -0.2])], x_label="x", y_label="y", log_x=True),
        BarFigure(title="t", categories=[], series=[], label="x"),
        BarFigure(title="t", categories=["a"], series=[Bars("a", [0.4]), Bars("b", [0.6])], label="x", stacked=True),
        Histogram(title="t", bins=[], values=[], x_label="x", y_label="y"),
        Histogram(title="t", bins=["1"], values=[0], x_label="x", y_label="y"),
    ],
)
def test_figures_with_little_to_draw_are_well_formed(figure):
    assert ElementTree.fromstring(figure.svg()).tag == "svg"
    assert "nan" not in figure.svg()


def test_axes_have_round_ticks():
    axis = Axis.covering([0, 0.31], 0, 700, scale=100)
    assert [axis.label(tick) for tick in axis.ticks] == ["0", "5", "10", "15", "20", "25", "30", "35"]
    assert axis(0.1) == pytest.approx(200)
    assert Axis.covering([1, 3], 0, 1).ticks == [1, 2, 3]
    assert Axis.covering([43, 380], 0, 1, log=True).ticks == [20, 50, 100, 200, 500]

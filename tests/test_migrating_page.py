"""The Keyquorum side of docs/migrating.md runs as it is written."""

import re
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import keyquorum as kq

PAGE = (Path(__file__).parent.parent / "docs" / "migrating.md").read_text(encoding="utf-8")
TEXT = (
    "Four tidal turbines now supply a third of the island's electricity. The harbour trust, which owns the tidal "
    "turbines, says that diesel imports have halved. The seals that live in the harbour have come to no harm."
)
SUBJECTS = [f"{kind} {thing}" for kind in ("tidal", "small", "new") for thing in ("turbines", "boats", "pumps")] * 3

pytestmark = pytest.mark.filterwarnings("ignore::keyquorum.KeyquorumWarning")


@pytest.fixture
def names(tmp_path, monkeypatch):
    """What the page takes as given."""
    monkeypatch.chdir(tmp_path)
    texts = [f"The {subject} are in the harbour, and they say that the {subject} cut costs." for subject in SUBJECTS]
    collection = [
        kq.Document(text, lang="en", opinions=[kq.Opinion("indexer", [subject])])
        for text, subject in zip(texts, SUBJECTS, strict=True)
    ]
    return {"kq": kq, "text": TEXT, "texts": texts, "collection": collection}


def test_each_call_in_the_tables_gives_a_result(names):
    rows = [line for line in PAGE.splitlines() if line.startswith("| `")]
    calls = [code.replace("\\|", "|") for row in rows for code in re.findall(r"`([^`]+)`", row) if "kq." in code]
    assert len(calls) >= 25
    for call in calls:
        result = eval(call, names)
        saved = re.search(r'\.save\("(.+)"\)', call)
        assert Path(saved[1]).exists() if saved else len(result) > 0, call


def test_the_methods_have_pkes_names_in_lower_case():
    (row,) = [line for line in PAGE.splitlines() if "in lower case" in line]
    methods = [name.lower() for name in re.findall(r"`(\w+)`", row)]
    assert len(methods) == 5
    assert all(kq.extract(TEXT, method=method) for method in methods)


def test_the_examples_run(names, monkeypatch):
    stand_in = SimpleNamespace(extract_keywords=lambda text: [("harbour", 0.1)])
    monkeypatch.setitem(sys.modules, "yake", SimpleNamespace(KeywordExtractor=lambda lan: stand_in))
    for block in re.findall(r"```python\n(.*?)```", PAGE, flags=re.DOTALL):
        exec(block, names)
    assert names["pairs"][0][0] == "tidal turbines"
    assert {system.name for system in names["comparison"].systems} == {"yake", "keyquorum"}

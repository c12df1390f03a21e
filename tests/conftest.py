import os
import signal
import sys
from dataclasses import dataclass
from io import BytesIO, TextIOWrapper
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from keyquorum.cli import main

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

# A shell's background jobs ignore Ctrl-C, and the programs that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def data():
    """The folder of real collections, which a clone does not have."""
    folder = os.environ.get("KEYQUORUM_DATA")
    if not folder:
        pytest.skip("set KEYQUORUM_DATA to the folder of real collections")
    return Path(folder)


@pytest.fixture(scope="session")
def articles():
    """The folder of example articles, one each in English, French and Dutch."""
    return Path(__file__).parents[1] / "examples" / "articles"


@pytest.fixture(scope="session")
def example_texts(articles):
    """By language, the paragraphs of its example article."""
    names = {"en": "flood-barrier", "fr": "train-de-nuit", "nl": "warmtenet"}
    return {
        lang: (articles / f"{name}.md").read_text(encoding="utf-8").removeprefix("# ").strip().split("\n\n")
        for lang, name in names.items()
    }


@dataclass
class Outcome:
    code: int
    out: str
    err: str


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run the command line in this process: `cli("extract", path, stdin=b"…")`."""

    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "stdin", TextIOWrapper(BytesIO(stdin), encoding="utf-8"))
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        captured = capsys.readouterr()
        return Outcome(stopped.value.code or 0, captured.out, captured.err)

    return run


def pytest_make_parametrize_id(val, argname):
    """Parallel workers must agree on the tests' names, and gzip and zip bytes hold the time of their making."""
    return argname if isinstance(val, bytes) else None


def pytest_sessionfinish(session):
    """CI provides everything that a test can lack, so there a skip is a failure."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("KEYQUORUM_FORBID_SKIPS") and reporter and reporter.stats.get("skipped"):
        reporter.write_line("\nTests were skipped although KEYQUORUM_FORBID_SKIPS is set.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED

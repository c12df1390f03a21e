import json
import os
import random
import re
import secrets
import shutil
import subprocess
import sys
from contextlib import ExitStack, nullcontext
from dataclasses import dataclass
from itertools import count

import pytest
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from django.core.cache import cache
from django.test import Client

from keyquorum.web.panel import settings
from keyquorum.web.panel.folder import open_panel

settings.set_up()

# Only a failing test waits this long, however busy the machine.
PATIENCE_MS = 120_000
STORIES = [
    {
        "id": "tide",
        "title": "Tidal turbines light up the island",
        "text": "Four tidal turbines now supply a third of the island's electricity. The harbour trust, which owns "
        "the tidal turbines, says that diesel imports have halved.\n\nFishing crews feared for the seal colony, "
        "but a survey found no harm.",
        "desk": {"name": "energy"},
        "opinions": [{"annotator": "indexer", "keyphrases": ["tidal turbines", "renewable energy"]}],
    },
    {
        "id": "bees",
        "title": "Bees return to the valley",
        "text": "Wild bees are back in the valley after farmers sowed flower strips. Apple growers report a larger "
        "harvest, and the flower strips will be doubled next spring.",
        "opinions": [{"annotator": "indexer", "keyphrases": ["wild bees", "pollination"]}],
    },
    {"id": "tram", "text": "The night tram returns in May. The city council approved the night tram after a petition."},
]
RUNS = {
    "sysalpha": {"tide": ["tidal turbines", "turbines", "third"], "bees": ["wild bees", "spring"]},
    "sysbeta": {"tide": ["Turbines", "diesel imports"], "bees": ["flower strips", "wild bees"]},
}


def write_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


@pytest.fixture(autouse=True)
def quick_django(request, monkeypatch):
    """Each test has a real panel of its own, so pytest-django, where installed, has no database to guard."""
    monkeypatch.setattr(PBKDF2PasswordHasher, "iterations", 1)
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")  # Playwright keeps an event loop in this thread.
    monkeypatch.delenv("KEYQUORUM_PANEL_DATABASE", raising=False)
    cache.clear()
    random.seed(0)  # The order of judges' questions, where this process hands out the work.
    guarded = request.config.pluginmanager.hasplugin("django")
    with request.getfixturevalue("django_db_blocker").unblock() if guarded else nullcontext():
        yield


@pytest.fixture
def new_postgres():
    """Makes empty databases on the server that .ci/postgres.sh starts."""
    url = os.environ.get("KEYQUORUM_TEST_POSTGRES")
    if not url:
        pytest.skip("set KEYQUORUM_TEST_POSTGRES to the URL of a PostgreSQL server, as .ci/postgres.sh does")
    import psycopg

    names = []
    with psycopg.connect(url, autocommit=True) as server:

        def make():
            names.append(f"panel_{secrets.token_hex(6)}")
            server.execute(f"CREATE DATABASE {names[-1]}")
            return f"{url.rpartition('/')[0]}/{names[-1]}"

        yield make
        for name in names:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def database():
    """The options that choose the database. Modules that test storage replace it with `either_database`."""
    return []


@pytest.fixture(params=["sqlite", "postgres"])
def either_database(request):
    return ["--database", request.getfixturevalue("new_postgres")()] if request.param == "postgres" else []


@dataclass
class Page:
    html: str

    @property
    def state(self):
        found = re.search(r'<script id="state" type="application/json">(.*?)</script>', self.html)
        return json.loads(found[1]) if found else None

    @property
    def tokens(self):
        return re.findall(r'data-token="\d+"[^>]*>([^<]*)<', self.html)

    def marks(self, *phrases):
        """The answers that mark the first occurrence of each phrase."""
        answers, tokens = {}, self.tokens
        for words in map(str.split, phrases):
            first = next(at for at in range(len(tokens)) if tokens[at : at + len(words)] == words)
            answers[f"{first}-{first + len(words) - 1}"] = True
        return answers

    @property
    def questions(self):
        """Each question's name, with the phrase that it is about."""
        return dict(re.findall(r'<span class="phrase" id="(\w+)"[^>]*>([^<]*)<', self.html))


class Visitor(Client):
    """Someone who has followed their link, and speaks to the server as the page's script does."""

    def __init__(self, link=None, **options):
        super().__init__(SERVER_NAME="localhost", **options)
        self.writer, self.sequence = secrets.token_hex(4), count(1)
        if link:
            self.get("/join/" + link.rpartition("/")[2])
            self.post("/briefing/")

    def work(self, kind="annotate"):
        response = self.get(f"/work/{kind}/")
        assert response.status_code == 200
        return Page(response.text)

    def save(self, page, changes=None, **more):
        message = {"writer": self.writer, "sequence": next(self.sequence), "changes": changes or {}, **more}
        return self.post(page.state["url"], message, content_type="application/json")

    def annotate(self, *phrases):
        page = self.work()
        response = self.save(page, page.marks(*phrases) if phrases else {"0-0": True}, action="finish")
        assert response.json().get("closed"), response.text
        return page


class Site:
    """A panel, run through its commands, and open in this process between them."""

    visitor = Visitor

    def __init__(self, cli, home, database):
        self.cli, self.home, self.database = cli, home, database
        self.folder = home / "panel"
        self.opened = ExitStack()
        self.servers = []

    def file(self, name, records):
        return write_lines(self.home / name, records)

    def run_options(self, runs):
        lines = {name: [{"id": id, "keyphrases": each} for id, each in run.items()] for name, run in runs.items()}
        return [part for name in runs for part in ("--run", self.file(f"{name}.jsonl", lines[name]))]

    def create(self, *options, documents=STORIES, runs=False):
        if isinstance(documents, int):
            documents = [{"id": f"d{n}", "lang": "en", "text": f"Story{n} of the harbour"} for n in range(documents)]
        runs = self.run_options(RUNS if runs is True else runs or {})
        made = self.command("create", self.file("documents.jsonl", documents), *runs, *self.database, *options)
        self.password, self.organiser_link = re.search(r"Password: (\S+)\n.* (http\S+)", made.out).groups()
        return self

    def command(self, name, *arguments, code=0):
        self.opened.close()
        outcome = self.cli("panel", name, self.folder, *arguments)
        assert outcome.code == code, outcome.err
        if code == 0 or name not in ("create", "restore"):
            self.opened.enter_context(open_panel(self.folder))
        return outcome

    def links(self, number=1, *options):
        return self.command("invite", "--count", number, *options).out.splitlines()

    def invite(self, number=1, *options):
        return [Visitor(link) for link in self.links(number, *options)]

    def organiser(self):
        return Visitor(self.organiser_link)

    def export(self, *options):
        self.report = self.command("export", "--output", self.home / "export.jsonl", *options).err
        lines = (self.home / "export.jsonl").read_text(encoding="utf-8").split("\n")
        return {record["id"]: record for record in map(json.loads, filter(None, lines))}

    def marked(self, id, *options):
        opinions = self.export(*options)[id].get("opinions", [])
        return [[each["text"] for each in opinion["keyphrases"]] for opinion in opinions if opinion.get("source")]

    def serve(self, *options):
        """Start a real server, and return its address."""
        arguments = [sys.executable, "-m", "keyquorum", "panel", "serve", self.folder, "--port", "0", *options]
        self.servers.append(subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True))
        announcement = self.servers[-1].stderr.readline()
        assert announcement.startswith("Serving on"), announcement + self.servers[-1].stderr.read()
        self.address = announcement.split()[2]
        return self.address

    def kill(self):
        """SIGKILL, and what the server logged."""
        server = self.servers.pop()
        server.kill()
        return server.communicate()[1]


@pytest.fixture
def site(cli, tmp_path, database):
    site = Site(cli, tmp_path, database)
    with site.opened:
        yield site
    logs = [site.kill() for _ in list(site.servers)]
    assert not any(logs), logs


@pytest.fixture(scope="module")
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("Chromium is not on PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        yield browser
        browser.close()


@pytest.fixture
def browse(chromium, site):
    """Opens a link in a browser of its own. A script error or a breach of the security policy fails the test."""
    contexts, faults = [], []

    def open_link(link, *, phone=False, start=True, locale="en-GB"):
        if not site.servers:
            site.serve()
        size = {"width": 375, "height": 700} if phone else {"width": 1280, "height": 800}
        contexts.append(
            chromium.new_context(base_url=site.address, viewport=size, has_touch=phone, is_mobile=phone, locale=locale)
        )
        contexts[-1].set_default_timeout(PATIENCE_MS)
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        page.goto("/join/" + link.rpartition("/")[2])
        if start:
            page.get_by_role("button", name="Start").click()
            page.wait_for_url("**/work/*/")
        return page

    yield open_link
    for context in contexts:
        context.close()
    assert not faults

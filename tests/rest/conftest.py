"""The server runs in a process of its own: Django has one set of settings, and here the panel's tests hold it."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager

import pytest
import requests

import keyquorum as kq

KEY = "correct-horse"


class Server:
    def __init__(self, url, key=None):
        self.url, self.key = url, key
        self.headers = {"Authorization": f"Bearer {key}"} if key else {}

    def request(self, method, path, **options):
        with requests.Session() as session:
            session.trust_env = False
            return session.request(method, self.url + path, timeout=120, **{"headers": self.headers, **options})

    def extract(self, *documents, **options):
        records = [{"text": document} if isinstance(document, str) else document for document in documents]
        return self.request("POST", "/v1/extract", json={"documents": records, **options})


@contextmanager
def serving(*options, key=None):
    environment = {name: value for name, value in os.environ.items() if name != "KEYQUORUM_API_KEY"}
    command = [sys.executable, "-m", "keyquorum", "serve", "--port", "0", *map(str, options)]
    environment |= {"KEYQUORUM_API_KEY": key} if key else {}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as process:
        try:
            greeting = process.stderr.readline()
            address = re.match(r"Serving on (http://127\.0\.0\.1:\d+)", greeting)
            assert address, greeting
            yield Server(address[1], key)
        finally:
            process.terminate()
        assert process.stderr.read() == ""


@pytest.fixture(scope="session")
def server():
    with serving() as running:
        yield running


@pytest.fixture(scope="session")
def own_files(tmp_path_factory):
    """A user's model, background and vocabulary, as options of Extractor."""
    folder = tmp_path_factory.mktemp("served")
    subjects = [f"{kind} {thing}" for kind in ("tidal", "small", "new") for thing in ("turbines", "boats", "pumps")]
    documents = [
        {
            "text": f"The {subject} are in the harbour, and the council says that the {subject} will cut the costs.",
            "opinions": [{"annotator": "a", "keyphrases": [subject]}],
        }
        for subject in subjects * 12
    ]
    files = {"model": folder / "desk.model", "background": folder / "desk.background", "vocabulary": folder / "v.csv"}
    kq.background(documents, lang="en", topics=2).save(files["background"])
    kq.train(documents, learner="kea", lang="en", background=files["background"]).save(files["model"])
    files["vocabulary"].write_text("label,uri\nTidal turbine,urn:example:turbine\n")
    return {**files, "vocabulary_mode": "favour"}


@pytest.fixture(scope="session")
def own_server(own_files):
    """With the user's files and an API key."""
    with serving(*(f"--{name.replace('_', '-')}={value}" for name, value in own_files.items()), key=KEY) as running:
        yield running

import json

import pytest


@pytest.fixture
def save(tmp_path):
    """Write bytes, a text, or a list of records as JSON Lines, and return the path."""

    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, list):
            content = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in content)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def opinions():
    """A document's opinions as {annotator: [text, …]}."""
    return lambda document: {o.annotator: [phrase.text for phrase in o.keyphrases] for o in document.opinions}

import json
import random

import pytest

WORDS = "solar wind harbour council budget rocket engine river bridge school teacher market price energy storm"


@pytest.fixture(autouse=True)
def small_shards(monkeypatch):
    monkeypatch.setattr("keyquorum.api.jobs.shards.SHARD_BYTES", 1500)


@pytest.fixture
def records():
    """Short English documents with no ids."""

    def records(count):
        draw = random.Random(0).choices
        sentence = "The {} {} of the {} is in the {} {}, and it has a new {}. "
        return [{"text": "".join(sentence.format(*draw(WORDS.split(), k=6)) for _ in range(3))} for _ in range(count)]

    return records


@pytest.fixture
def corpus(records, tmp_path):
    path = tmp_path / "corpus.jsonl"
    path.write_text("".join(json.dumps(record) + "\n" for record in records(120)))
    return path

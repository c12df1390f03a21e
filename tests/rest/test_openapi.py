"""The server against its own OpenAPI document."""

import os
import subprocess
import sys

import pytest

# A schema cannot say that ids are unique or which language a text is in, so a valid request may still get a 422.
# Nothing may depend on the machine's speed, so Hypothesis's checks of its own pace are off.
CONFIGURATION = """
request-timeout = 120
suppress-health-check = ["all"]

[checks.positive_data_acceptance]
expected-statuses = ["200", "422"]
"""


@pytest.mark.parametrize("name", ["server", "own_server"])
def test_schemathesis_finds_nothing(name, request, tmp_path):
    server = request.getfixturevalue(name)
    (tmp_path / "schemathesis.toml").write_text(CONFIGURATION)
    headers = [f"--header={header}: {value}" for header, value in server.headers.items()]
    options = [
        "--checks=all",
        "--seed=1",
        "--workers=1",
        "--max-examples=25",
        "--generation-database=none",
        "--no-color",
        *headers,
    ]
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json", *options]
    environment = os.environ | {"PYTHONHASHSEED": "0", "no_proxy": "127.0.0.1"}
    outcome = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert outcome.returncode == 0, outcome.stdout + outcome.stderr
    assert "Tested: 2" in outcome.stdout


def test_the_document_names_every_key_of_an_answer(own_server):
    schemas = own_server.request("GET", "/openapi.json").json()["components"]["schemas"]
    (line,) = own_server.extract("The tidal turbines are in the harbour.", explain=True).json()["results"]
    assert line.keys() == schemas["Ranking"]["properties"].keys()
    assert line["keyphrases"][0].keys() == schemas["Keyphrase"]["properties"].keys()

import json
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection

import pytest

import keyquorum as kq
from keyquorum.web.rest.schemas import MAX_BODY_BYTES, MAX_DOCUMENTS
from keyquorum.web.rest.serving import HANG_UP_BYTES

TIDES = (
    "Four tidal turbines now supply a third of the island's electricity. The harbour trust, which owns the tidal "
    "turbines, says that diesel imports have halved and that tidal energy is cheaper than diesel."
)
FUSEE = "La fusée Ariane a placé deux satellites en orbite. Le lancement de la fusée a eu lieu dans la nuit à Kourou."


def lines(documents, **options):
    return [ranking.to_dict() for ranking in kq.Extractor(**options).run(documents)]


def test_results_are_the_lines_of_a_run(server):
    documents = [{"text": TIDES, "title": "Tides", "id": 7, "desk": "energy"}, {"text": FUSEE}, {"text": ""}]
    answer = server.extract(*documents, top=5).json()
    assert answer == {"results": lines(documents, top=5)}
    summary = [(line["id"], line["lang"], len(line["keyphrases"])) for line in answer["results"]]
    assert summary == [("7", "en", 5), ("2", "fr", 5), ("3", "en", 0)]


@pytest.mark.parametrize(
    "options",
    [
        {"top": "auto"},
        {"lang": "fr-BE"},
        {"method": "topicrank"},
        {"style": "terms"},
        {"diversity": 1},
        {"explain": True},
    ],
    ids=str,
)
def test_options_apply_to_their_request_alone(server, options):
    assert server.extract(TIDES, **options).json()["results"] == lines([TIDES], **options) != lines([TIDES])
    assert server.extract(TIDES, **dict.fromkeys(options)).json()["results"] == lines([TIDES])


def test_offsets_are_code_points_of_the_text_as_sent(server):
    text = "🚲 Café owners want bike lanes.\r\n\r\nNew  bike lanes would help café owners."
    body = json.dumps({"documents": [{"text": text, "lang": "en"}]}, ensure_ascii=False).encode()
    phrases = server.request("POST", "/v1/extract", data=body).json()["results"][0]["keyphrases"]
    (lanes,) = [phrase for phrase in phrases if phrase["key"] == "bike lane"]
    assert [text[span["start"] : span["end"]] for span in lanes["spans"]] == ["bike lanes"] * 2


def test_a_guessed_language_is_reported_each_time(server):
    for _ in range(2):
        (warning,) = server.extract("Photosynthesis").json()["warnings"]
        assert warning.endswith('Name the language with "lang".')


def test_simultaneous_requests_get_their_own_answers(server):
    texts = [f"{text} Kourou{number}." for number in range(8) for text in (TIDES, FUSEE)]
    with ThreadPoolExecutor(8) as pool:
        assert [answer.json() for answer in pool.map(server.extract, texts)] == [
            {"results": lines([text])} for text in texts
        ]


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b"", 422, "must be a JSON object"),
        (b"[]", 422, "must be a JSON object"),
        (b'{"documents": [', 400, "line 1 column 16"),
        ('{"documents": [{"text": "café"}]}'.encode("cp1252"), 400, "byte 0xe9"),
        pytest.param(b"[" * 100_000, 400, "nested too deeply", id="nested"),
        ({"text": "a"}, 422, "documents: This key is required"),
        ({"documents": ["a"]}, 422, "documents[0]: Input should be an object"),
        ({"documents": [{"text": "a"}, {"body": "b"}]}, 422, "documents[1].text: This key is required"),
        ({"documents": [{"text": None}]}, 422, "documents[0].text: Input should be a valid string"),
        ({"documents": [{"text": "cut \ud83d"}]}, 422, "surrogate"),
        ({"documents": [{}] * 8}, 422, "There are 3 more."),
        ({"documents": [{"text": "a", "id": 1}, {"text": "b", "id": "1"}]}, 422, "id '1' is repeated"),
        ({"documents": [{"text": "a", "lang": "sv"}]}, 422, "'sv', which is not supported"),
        ({"documents": [{"text": "Это короткий рассказ о том, как рыбаки строили новую гавань."}]}, 422, '"lang"'),
        ({"documents": [], "top": 0}, 422, "top: Input should be greater than or equal to 1, or 'auto'."),
        ({"documents": [{"text": ""}] * 11, "top": 1000, "explain": True}, 422, "explain 11,000 phrases"),
        ({"documents": [], "top": True}, 422, "top: "),
        ({"documents": [], "top_n": 3}, 422, "'top_n': Unknown key"),
        ({"documents": [], "model": "other.model"}, 422, "'model': Unknown key"),
        ({"documents": [], "diversity": float("nan")}, 422, "diversity: "),
        ({"documents": [], "lang": "sv"}, 422, "'sv' is not supported"),
        ({"documents": [], "method": "rake"}, 422, "'topicrank'"),
        ({"documents": [], "method": "tfidf", "style": "tags"}, 422, "Only the default model has styles"),
        ({"documents": [], "method": "topical-pagerank"}, 422, "needs a background with topics"),
    ],
)
def test_bad_input_gets_json_that_names_the_cause(server, body, status, cause):
    response = server.request("POST", "/v1/extract", data=body if isinstance(body, bytes) else json.dumps(body))
    detail = response.json()["detail"]
    assert (response.status_code, cause in detail) == (status, True), detail
    assert "--lang" not in detail and "--fallback" not in detail


def test_the_limit_on_documents(server):
    assert len(server.extract(*[""] * MAX_DOCUMENTS).json()["results"]) == MAX_DOCUMENTS
    refusal = server.extract(*[""] * (MAX_DOCUMENTS + 1))
    assert refusal.status_code == 422
    assert f"at most {MAX_DOCUMENTS} items" in refusal.json()["detail"]


@pytest.mark.parametrize("sent", [bytes, lambda body: iter([body])], ids=["whole", "chunked"])
def test_the_limit_on_the_body(server, sent):
    body = b'{"documents": []}'.ljust(MAX_BODY_BYTES)
    assert server.request("POST", "/v1/extract", data=sent(body)).json() == {"results": []}
    refusal = server.request("POST", "/v1/extract", data=sent(body + b" "))
    assert refusal.status_code == 413
    assert "the limit is 5,000,000" in refusal.json()["detail"]


def test_a_huge_body_is_refused_before_it_is_sent(server):
    connection = HTTPConnection(server.url.removeprefix("http://"), timeout=120)
    connection.request("POST", "/v1/extract", headers={"Content-Length": str(HANG_UP_BYTES)})
    assert connection.getresponse().status == 413
    connection.close()


def test_wrong_routes_and_methods_get_json(server):
    for path in ("/extract", "/static/try.html", "/docs"):
        response = server.request("GET", path)
        assert (response.status_code, "/v1/extract" in response.json()["detail"]) == (404, True)
    response = server.request("GET", "/v1/extract")
    assert (response.status_code, response.headers["Allow"]) == (405, "POST")
    assert "Use POST" in response.json()["detail"]


@pytest.mark.parametrize("path", ["/", "/health", "/openapi.json", "/static/try.js"])
def test_only_extraction_needs_the_key(own_server, path):
    for method in ("GET", "HEAD"):
        response = own_server.request(method, path, headers={})
        assert response.status_code == 200
        assert response.headers["Content-Security-Policy"].startswith("default-src 'none';")
        assert own_server.key not in response.text


@pytest.mark.parametrize("header", [None, "Bearer", "Bearer correct", "Bearer correct-horses", "Bearer clé", "Basic x"])
def test_a_wrong_key_is_refused_before_the_body_is_parsed(own_server, header):
    response = own_server.request("POST", "/v1/extract", data=b"{", headers={"Authorization": header})
    assert (response.status_code, response.headers["WWW-Authenticate"]) == (401, "Bearer")
    assert "API key" in response.json()["detail"]


def test_the_servers_own_files_are_used(own_server, own_files):
    (line,) = own_server.extract(TIDES).json()["results"]
    assert [line] == lines([TIDES], **own_files)
    assert (line["system"], line["keyphrases"][0]["uri"]) == ("desk", "urn:example:turbine")
    by_topics = lines([TIDES], **own_files | {"model": None}, method="topical-pagerank")
    assert own_server.extract(TIDES, method="topical-pagerank").json()["results"] == by_topics
    refusal = own_server.extract(FUSEE)
    assert (refusal.status_code, "'fr'" in refusal.json()["detail"]) == (422, True)


def test_it_does_not_start_with_a_missing_file_or_an_empty_key(cli, tmp_path, monkeypatch):
    missing = cli("serve", "--model", tmp_path / "gone.model")
    assert (missing.code, "gone.model" in missing.err) == (1, True)
    spaced = cli("serve", "--api-key", "two words")
    monkeypatch.setenv("KEYQUORUM_API_KEY", "")
    for outcome in (spaced, cli("serve")):
        assert (outcome.code, "API key" in outcome.err) == (2, True)


def test_a_busy_port_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        command = [sys.executable, "-m", "keyquorum", "serve", "--port", port]
        outcome = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (outcome.returncode, f"port {port}" in outcome.stderr) == (2, True)

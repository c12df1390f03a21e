"""Against a real server in another process."""

import json
import re
import socket
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from http.cookiejar import CookieJar
from types import SimpleNamespace
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

import pytest

from keyquorum.web.panel.models import Job, Text


@pytest.fixture
def database(either_database):
    return either_database


class Remote:
    def __init__(self, address, link):
        self.address, self.cookies = address, CookieJar()
        self.opener = build_opener(ProxyHandler({}), HTTPCookieProcessor(self.cookies))
        self.send("/join/" + link.rpartition("/")[2])
        self.send("/briefing/", {})

    def send(self, path, message=None):
        token = next((cookie.value for cookie in self.cookies if cookie.name.endswith("csrf")), "")
        body = None if message is None else json.dumps(message).encode()
        request = Request(self.address + path, body, {"X-CSRFToken": token, "Content-Type": "application/json"})
        with self.opener.open(request, timeout=120) as response:
            return response.read().decode()

    def annotate(self):
        url = re.search(r"/save/\d+/\w+/", self.send("/work/annotate/"))[0]
        message = {"writer": "w", "sequence": 1, "changes": {"0-0": True}, "action": "finish"}
        return json.loads(self.send(url, message))["saved"]


def test_two_servers_a_backup_and_a_kill_lose_nothing_and_overfill_nothing(site):
    links = site.create("--overlap", 2, documents=60).links(6)
    addresses = [site.serve(), site.serve()]
    crowd = [Remote(addresses[number % 2], link) for number, link in enumerate(links)]
    with ThreadPoolExecutor(len(crowd)) as pool:
        work = [pool.submit(lambda person: sum(person.annotate() for _ in range(8)), person) for person in crowd]
        site.command("backup", "--output", site.home / "copy")
        assert sum(each.result() for each in work) == 48
    assert site.kill() == site.kill() == ""
    counts = [len(record.get("opinions", [])) for record in site.export().values()]
    assert (sum(counts), max(counts)) == (48, 2)

    site.folder = site.home / "restored"
    site.command("restore", site.home / "copy")
    for job in Job.objects.all():
        assert job.taken == job.assignment_set.count()


def test_people_work_between_the_turns_of_a_large_import(site, monkeypatch):
    (link,) = site.create(documents=3).links()
    ann = Remote(site.serve(), link)
    turns = []
    pause = SimpleNamespace(sleep=lambda _seconds: turns.append((Text.objects.count(), ann.annotate())))
    monkeypatch.setattr("keyquorum.web.panel.importing.time", pause)
    site.command("add", site.file("more.jsonl", [{"id": n, "lang": "en", "text": "More news"} for n in range(250)]))
    assert turns == [(103, True), (203, True)]


def test_work_goes_on_after_a_kill_with_the_same_login(site):
    (link,) = site.create().links()
    ann = Remote(site.serve(), link)
    assert ann.annotate()
    assert site.kill() == ""
    ann.address = site.serve()
    assert ann.annotate()
    assert (site.marked("tide"), site.marked("bees")) == ([["Tidal"]], [["Bees"]])


def test_behind_a_proxy(site):
    (link,) = site.create().links(1, "--base-url", "https://panel.example.org/news/")
    assert link.startswith("https://panel.example.org/news/join/")
    address = site.serve("--base-url", "https://panel.example.org/news")
    port = int(address.removeprefix("http://127.0.0.1:"))

    def ask(path, method="GET", **headers):
        connection = HTTPConnection(address.removeprefix("http://"))
        connection.request(method, path, headers={"Host": "panel.example.org", "X-Forwarded-Proto": "https", **headers})
        response = connection.getresponse()
        response.text = response.read().decode()
        connection.close()
        return response

    joined = ask(link.removeprefix("https://panel.example.org"))
    assert joined.getheader("Location") == "/news/"
    assert all("Secure" in cookie for cookie in joined.headers.get_all("Set-Cookie"))
    assert joined.getheader("Strict-Transport-Security")
    assert ask(re.search(r'href="(/news/\S+\.css)"', ask("/news/login/").text)[1]).status == 200
    assert ask("/news/login/", "POST", **{"Content-Length": "2000000"}).status == 413
    assert ask("/news/login/", Host="other.example.org").status == 400
    with socket.create_connection(("127.0.0.1", port)) as raw, raw.makefile("rb") as answer:
        raw.sendall(b"HEAD /news/login/ HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n")
        assert answer.readline() == b"HTTP/1.1 200 OK\r\n"
        assert answer.read().endswith(b"\r\n\r\n")
    assert "Give another --host or --port" in site.command("serve", "--port", port, code=2).err
    assert "other.example.org" in site.kill()

"""Watching folders and addresses. Every server here is the test's own, on loopback."""

import gzip
import itertools
import json
import netrc
import time
from base64 import b64encode
from collections import Counter
from functools import partial

import pytest
from servers import ftp_serving, serving

from obie import ObieError
from obie.intake import fetching
from obie.intake.watching import watch

HTML = {"content-type": "text/html"}
ARTICLE = "<html><body><nav>Home</nav><h1>Blast</h1><p>A bomb exploded at the depot on Monday.</p></body></html>"


@pytest.fixture
def project(make_project):
    return make_project("classes: {Bomb: }")


@pytest.fixture
def inbox(tmp_path):
    (tmp_path / "inbox").mkdir()
    return tmp_path / "inbox"


def once(project, *sources):
    looks = list(watch(project, *sources, once=True, settle=0))
    return sum((look.changes for look in looks), Counter()), [str(fault) for look in looks for fault in look.faults]


def texts(project):
    return {id_: project._documents.get(id_).text for id_ in project.document_ids()}


def rss(*items):
    listed = "".join(f"<item>{item}</item>" for item in items)
    content = "xmlns:content='http://purl.org/rss/1.0/modules/content/'"
    return f"<?xml version='1.0'?><rss version='2.0' {content}><channel><title>News</title>{listed}</channel></rss>"


def test_a_folders_new_and_changed_files_are_added_once(project, inbox):
    (inbox / "old").mkdir()
    for name in ("a.txt", "old/b.txt", "c.txt.part", ".hidden", "d.crdownload"):
        (inbox / name).write_text(f"This is {name}.")
    (inbox / "begun.txt").touch()
    assert once(project, inbox) == ({"added": 2}, [])
    assert once(project, inbox) == ({}, [])
    (inbox / "a.txt").write_text("It has changed.")
    (inbox / "old" / "b.txt").unlink()
    assert once(project, inbox) == ({"replaced": 1}, [])
    assert sorted(texts(project).values()) == ["It has changed.", "This is old/b.txt."]


def test_a_removed_document_does_not_come_back(project, inbox):
    (inbox / "a.txt").write_text("A private note.")
    once(project, inbox)
    project.remove(*project.document_ids())
    assert once(project, inbox) == ({}, [])


def test_a_file_that_still_grows_waits(project, inbox):
    file, looks = inbox / "a.txt", watch(project, inbox, settle=0.05)
    for words in range(1, 4):
        file.write_text("More words. " * words)
        assert (next(looks).waiting, project.document_ids()) == ([str(file)], [])
    assert next(looks).changes == {"added": 1}
    assert list(texts(project).values()) == ["More words. " * 3]


def test_a_bad_file_is_named_once_and_the_rest_is_added(project, inbox):
    (inbox / "a.pdf").write_text("No PDF.")
    (inbox / "b.txt").write_text("Fine.")
    first, second = itertools.islice(watch(project, inbox, settle=0, interval=0.01), 2)
    assert (first.changes, [fault.place for fault in first.faults]) == ({"added": 1}, [str(inbox / "a.pdf")])
    assert second.faults == []


def test_neither_a_link_out_of_the_folder_nor_a_project_in_it_is_read(project, inbox, tmp_path):
    (tmp_path / "diary.txt").write_text("Private.")
    (inbox / "link.txt").symlink_to(tmp_path / "diary.txt")
    changes, [fault] = once(project, inbox)
    assert (changes, "leads out of the watched folder" in fault) == ({}, True)
    once(project, tmp_path)
    assert not any("project0" in id_ for id_ in project.document_ids())


def test_a_source_that_cannot_be_one_is_refused_at_the_start(project, tmp_path):
    with pytest.raises(ObieError) as raised:
        once(project, tmp_path / "gone", (tmp_path / "a.txt").as_uri(), project.folder)
    assert len(raised.value.faults) == 3
    with pytest.raises(ObieError, match="Name a folder or an address"):
        once(project)


def test_a_page_is_fetched_again_only_if_it_has_changed(project):
    def page(request):
        return (
            (304, {}, "") if request.headers.get("if-none-match") == '"1"' else (200, HTML | {"etag": '"1"'}, ARTICLE)
        )

    with serving({"/story.php": page}) as site:
        url = f"{site.url}/story.php"
        assert (once(project, url), once(project, url)) == (({"added": 1}, []), ({}, []))
        assert texts(project) == {url: "Blast\n\nA bomb exploded at the depot on Monday."}
        site.pages["/story.php"] = 200, HTML, ARTICLE.replace("Monday", "Friday")
        assert once(project, url) == ({"replaced": 1}, [])


def test_a_server_cannot_replace_her_documents(project, jsonl):
    project.add(jsonl([{"id": "n1", "text": "Her own."}]))
    with serving({"/all.jsonl": json.dumps({"id": "n1", "text": "Theirs."})}) as site:
        once(project, f"{site.url}/all.jsonl")
    assert texts(project) == {"n1": "Her own.", f"{site.url}/all.jsonl#n1": "Theirs."}


def test_an_entry_is_its_full_text_or_its_page_or_its_summary(project):
    feed = rss(
        "<title>Whole</title><link>/unused</link>"
        "<content:encoded><![CDATA[<p>All of <b>it</b>.</p>]]></content:encoded>",
        "<title>Linked</title><link>/story</link><description>Short.</description>"
        "<pubDate>Mon, 04 Mar 2024 23:30:00 -0500</pubDate>",
        "<title>Gone</title><link>/gone</link><description>Tom &amp;amp; Jo left.</description>",
    )
    with serving({"/feed": feed, "/story": (200, HTML, ARTICLE)}) as site:
        assert once(project, f"{site.url}/feed") == ({"added": 3}, [f"{site.url}/gone: HTTP 404 Not Found."])
        assert sorted(texts(project).values()) == [
            "Blast\n\nA bomb exploded at the depot on Monday.",
            "Gone\n\nTom & Jo left.",
            "Whole\n\nAll of it.",
        ]
        story = project._documents.get(f"{site.url}/story")
        assert (story.date[:10], story.metadata["feed"]) == ("2024-03-04", f"{site.url}/feed")
        site.requests.clear()
        site.pages["/feed"] = feed.replace("<item>", "<item><title>A new one</title></item><item>", 1)
        assert once(project, f"{site.url}/feed") == ({"added": 1}, [])
        assert [request.path for request in site.requests] == ["/feed"]


def test_an_atom_feed_of_one_entry(project):
    feed = """<feed xmlns="http://www.w3.org/2005/Atom"><title>News</title><entry><id>urn:1</id><title>Fire</title>
        <updated>2024-05-06T10:00:00Z</updated><content type="text">Prices < 5 fell.</content></entry></feed>"""
    with serving({"/feed": feed.replace("< 5", "&lt;5")}) as site:
        once(project, f"{site.url}/feed")
    [document] = map(project._documents.get, project.document_ids())
    assert (document.text, document.date) == ("Fire\n\nPrices <5 fell.", "2024-05-06")


@pytest.mark.parametrize(("failures", "text"), [(2, "Blast"), (3, "Short")])
def test_a_busy_page_is_tried_in_three_looks(project, failures, text):
    with serving(
        {"/feed": rss("<link>/story</link><description>Short.</description>"), "/story": (503, {}, "")}
    ) as site:
        for look in range(3):
            assert not project.document_ids()
            if look == failures:
                site.pages["/story"] = 200, HTML, ARTICLE
            once(project, f"{site.url}/feed")
    assert [found[:5] for found in texts(project).values()] == [text]


def test_links_and_redirects_reach_no_file_and_no_private_server_that_she_did_not_name(project, tmp_path):
    (secret := tmp_path / "secret.txt").write_text("Private words.")
    with serving({"/": "Private words."}) as private, serving() as site:
        port = private.url.rpartition(":")[2]
        targets = [secret.as_uri(), f"{private.url}/", f"http://localhost:{port}/", f"http://127.1:{port}/"]
        site.pages |= {f"/go{n}": (302, {"location": target}, "") for n, target in enumerate(targets)}
        links = [*targets, *site.pages]
        site.pages["/feed"] = rss(*(f"<title>Entry {n}</title><link>{link}</link>" for n, link in enumerate(links)))
        site.pages["/name"] = str(secret)
        _, faults = once(project, f"{site.url}/feed", f"{site.url}/go0", f"{site.url}/go1", f"{site.url}/name")
        assert private.requests == []
        assert "Private words" not in str(texts(project))
        assert len(faults) >= len(targets) + 2
        assert all("Is not followed" in fault for fault in faults)
        assert once(project, f"{site.url}/go1", f"{private.url}/")[0] == {"added": 2}


def test_a_public_source_leads_to_the_public_web_but_not_to_her_other_sources(project, monkeypatch):
    with (
        serving({"/a": "A story."}) as other,
        serving({"/a": "Private words.", "/": "Front page."}) as private,
        serving() as site,
    ):
        looked_up = fetching.Fetcher._looked_up
        current = []
        # Only loopback is at hand, so each server but the private one stands for a public host.
        monkeypatch.setattr(
            fetching.Fetcher, "_looked_up", lambda self, url: current.append(url) or looked_up(self, url)
        )
        monkeypatch.setattr(fetching, "is_public", lambda _: not current[-1].startswith(f"{private.url}/"))
        site.pages["/feed"] = rss(f"<link>{other.url}/a</link>", f"<title>No</title><link>{private.url}/a</link>")
        once(project, site.url.replace("//", "//ana:s3cret@") + "/feed", f"{private.url}/")
    assert sorted(texts(project).values()) == ["A story.", "Front page.", "No"]
    assert "authorization" not in other.requests[0].headers


def test_which_addresses_are_public():
    private = (
        "127.0.0.1 10.1.2.3 192.168.0.9 100.64.0.1 0.0.0.0 224.0.0.1 ::1 fe80::1 fd00::1 ::ffff:10.0.0.1 64:ff9b::a00:1"
    )
    assert not any(map(fetching.is_public, private.split()))
    assert all(map(fetching.is_public, ["93.184.216.34", "2606:2800:220:1::1", "::ffff:93.184.216.34"]))


def test_a_login_and_a_query_are_sent_but_never_stored_or_shown(project):
    with serving({"/feed": rss("<title>One</title><link>/gone</link>")}) as site:
        _, faults = once(project, site.url.replace("//", "//ana:s3cret@") + "/feed?key=s3cret")
    assert site.requests[0].headers["authorization"] == f"Basic {b64encode(b'ana:s3cret').decode()}"
    assert len(project.document_ids()) == len(faults) == 1
    stored = b"".join(file.read_bytes() for file in project.folder.glob("*.sqlite*"))
    assert b"s3cret" not in stored + str(faults).encode()


def test_a_slow_huge_or_looping_source_costs_only_itself(project):
    def drip(_):
        return (time.sleep(0.05) or b"." for _ in itertools.count())

    (project.folder / "obie.toml").write_text("[watch]\ntimeout = 1.5\nmost_mb = 0.1\n")
    pages = {
        "/slow": drip,
        "/endless": lambda _: itertools.repeat(b"words " * 10_000),
        "/packed": (200, {"content-encoding": "gzip"}, gzip.compress(b" " * 5_000_000)),
        "/loop": (302, {"location": "/loop"}, ""),
        "/fine": "A story.",
    }
    with serving(pages) as site:
        changes, faults = once(project, *(site.url + path for path in pages))
    assert changes == {"added": 1}
    causes = "within 1.5 seconds", "limit of 0.1 MB", "limit of 0.1 MB", "more than 5 times"
    assert all(cause in fault for cause, fault in zip(causes, faults, strict=True))


@pytest.mark.parametrize("mlsd", [True, False])
def test_an_ftp_folder(project, inbox, mlsd):
    (project.folder / "obie.toml").write_text("[watch]\nmost_mb = 0.001\n")
    (drop := inbox / "the drop").mkdir()
    (drop / "sub").mkdir()
    for name, text in {"a b.txt": "First.", "c.html": ARTICLE, "d.txt.part": "Half", "huge.txt": "x " * 600}.items():
        (drop / name).write_text(text)
    with ftp_serving(inbox, mlsd=mlsd) as host:
        url, shown = f"ftp://ana:s3cret@{host}/the%20drop/", f"ftp://{host}/the%20drop"
        assert once(project, url) == ({"added": 2}, [f"{shown}/huge.txt: Holds more than the limit of 0.001 MB."])
        assert texts(project)[f"{shown}/a b.txt"] == "First."
        (drop / "a b.txt").write_text("Second version.")
        assert once(project, f"{url}a%20b.txt") == ({"replaced": 1}, [])
        assert once(project, url)[0] == {}


def test_an_ftp_login_comes_from_netrc(project, inbox, tmp_path, monkeypatch):
    (inbox / "a.txt").write_text("First.")
    monkeypatch.setattr(netrc, "netrc", partial(netrc.netrc, tmp_path / ".netrc"))
    with ftp_serving(inbox) as host:
        assert "530" in once(project, f"ftp://{host}/")[1][0]
        (tmp_path / ".netrc").write_text("machine 127.0.0.1 login ana password s3cret\n")
        assert once(project, f"ftp://{host}/") == ({"added": 1}, [])

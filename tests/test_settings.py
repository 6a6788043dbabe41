import json
import re
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st
from manual import DOCS, examples, run, run_examples

from obie import ObieError
from obie.store.consent import allowed
from obie.store.folder import Folder
from obie.store.settings import SETTINGS, read_settings


@pytest.fixture
def folder(make_project, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    return Folder(make_project("classes: {Bomb: }").folder)


def faults(file, text):
    file.write_text(text, encoding="utf-8")
    with pytest.raises(ObieError) as raised:
        read_settings(file)
    return [f"{fault.place.rpartition(':')[2]} {fault.message}" for fault in raised.value.faults]


def test_every_fault_is_named_with_its_line(tmp_path):
    text = """\
treshold = 0.8
outside_classes = "no"
budget = 5

[watch]
# the wires
sources = [
  "ftp://ana:s3cret@example.org/",
]
threshold = 0.5
[llm]
budget = true
api_key = "s3cret"
[lm]
"""
    expected = [
        '1 Unknown setting "treshold". Did you mean "threshold"?',
        "2 `outside_classes` is true or false",
        "3 `budget` belongs under `[llm]`.",
        "7 `sources` is a list of folders, and of http, https, ftp or ftps addresses with no login",
        "10 `threshold` belongs above the first table.",
        "12 `budget` is a number of questions from 1 to 100,000",
        "13 No key or password belongs in this file.",
        '14 Unknown setting "lm". Did you mean "llm"?',
    ]
    found = faults(tmp_path / "obie.toml", text)
    assert [fault[: len(start)] for fault, start in zip(found, expected, strict=True)] == expected
    assert "s3cret" not in str(found)


def test_broken_toml_is_named_with_its_line(tmp_path):
    [fault] = faults(tmp_path / "obie.toml", "threshold = 0.8\n[llm]\nendpoint = localhost\n")
    assert fault.startswith("3 Not valid TOML")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_windows_saves_it(tmp_path, encoding):
    (file := tmp_path / "obie.toml").write_bytes("[watch]\r\nsources = ['C:\\Résumés reçus']\r\n".encode(encoding))
    assert read_settings(file)["watch.sources"] == ["C:\\Résumés reçus"]


@given(st.sampled_from(list(SETTINGS)), st.one_of(st.text(), st.integers(), st.floats(), st.lists(st.text())))
def test_any_value_is_taken_or_refused_with_its_line(tmp_path_factory, name, value):
    (file := tmp_path_factory.getbasetemp() / "any.toml").write_text(f"# one\n{name} = {json.dumps(value)}")
    try:
        assert read_settings(file)[name] == value
    except ObieError as error:
        assert error.faults[0].place == f"{file}:2"


def test_the_manual_has_every_setting_and_its_example_works(folder):
    rows = re.findall(r"(?m)^\| `([\w.]+)` \|", (DOCS / "settings.md").read_text(encoding="utf-8"))
    assert set(SETTINGS) <= set(rows)
    folder.settings.write_text(examples("settings.md", "toml")[0])
    before, after = run_examples("settings.md", {"news": str(folder.path)})
    assert "threshold = 0.8" in before.stdout
    assert (before.stdout.count("Waits for --allow"), after.stdout.count("Allowed")) == (4, 4)


def test_consent_is_for_one_folder_and_one_place(folder, tmp_path):
    folder.settings.write_text('[watch]\nwebhook = "https://example.org/a"\nsources = ["inbox"]')
    run("settings", folder.path, "--allow")
    assert allowed(folder, "watch.sources") == [str(folder.path.resolve() / "inbox")]
    with pytest.raises(ObieError, match=r"example.org/a \(watch.webhook\) is sent"):
        allowed(Folder(shutil.copytree(folder.path, tmp_path / "sent to a colleague")), "watch.webhook")
    (folder.path / "inbox").symlink_to(tmp_path)
    folder.settings.write_text(folder.settings.read_text().replace("/a", "/b"))
    for setting in ("watch.webhook", "watch.sources"):
        with pytest.raises(ObieError, match="not yet allowed"):
            allowed(folder, setting)

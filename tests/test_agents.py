"""The MCP server, through the official client."""

import asyncio
import json
import os
import sys

import pytest
from manual import DOCS, examples, run
from mcp import Client

from obie import Document, ObieError
from obie.agents import agent_server

ONTOLOGY = """
classes: {Gang: {examples: [Red Hand]}, Facility: {synonyms: [depot, bridge]}}
events: {Bombing: {roles: {perpetrator: Gang, target: Facility}}}
"""
RULES = "- {event: Bombing, pattern: <perpetrator> bombed <target>}"
TEXT = "It was a quiet night. Red Hand bombed the depot."


@pytest.fixture
def project(make_project):
    project = make_project(ONTOLOGY, RULES)
    project.add(Document("n1", TEXT, "2024-03-04"), Document("n2", "The bridge opened."))
    return project


def talk(project, conversation, **options):
    async def connected():
        with agent_server(project.folder, **options) as server:
            async with Client(server) as client:

                async def call(tool, **arguments):
                    result = await client.call_tool(tool, arguments)
                    return result.content[0].text if result.is_error else result.structured_content

                await conversation(call, (await client.list_tools()).tools)

    asyncio.run(connected())


def test_each_tool_leads_to_evidence(project):
    async def conversation(call, _):
        [hit] = (await call("search", type="Bombing", since="2024"))["items"]
        assert hit["document"] == "n1"
        [event, *_] = (await call("profile", name="red hand"))["events"]
        evidence = await call("evidence", fact=event["facts"][0]["fact"])
        assert TEXT[evidence["span"]["start"] : evidence["span"]["end"]] == "bombed"
        assert (evidence["document"], evidence["context"]) == ("n1", TEXT)
        [answer, *_] = (await call("ask", question="Who bombed the depot?"))["answers"]
        assert (answer["text"], answer["evidence"][0]["sentence"]) == ("Red Hand", "Red Hand bombed the depot.")
        found = await call("extract", text="Red Hand bombed the bridge.", date="4 March 2024")
        assert found["templates"][0]["slots"] == {"perpetrator": [["Red Hand"]], "target": [["bridge"]]}
        assert await call("ontology", words="bomb") == {"events": ["Bombing"]}

    talk(project, conversation)
    assert project.document_ids() == ["n1", "n2"]


def test_a_mistake_comes_back_with_its_cause_and_the_server_goes_on(project):
    async def conversation(call, _):
        assert 'Did you mean "Bombing"' in await call("search", type="Bombin")
        assert "Nobody" in await call("profile", name="Nobody")
        assert "f0" in await call("evidence", fact="f0")
        assert "100000" in await call("extract", text="word " * 30_000)
        assert "soonish" in await call("extract", text="Fine.", date="soonish")
        results = await asyncio.gather(*(call("search", words=words) for words in ("bridge", '" OR', "depot")))
        assert [result["total"] for result in results] == [1, 0, 1]

    talk(project, conversation)


def test_it_is_read_only_unless_asked(project):
    async def refused(call, tools):
        assert all(tool.annotations.read_only_hint and tool.description for tool in tools)
        assert "Unknown tool" in await call("add", id="n3", text="New.")

    async def allowed(call, tools):
        manual = (DOCS / "agents.md").read_text(encoding="utf-8").splitlines()
        for tool in tools:
            [row] = [line for line in manual if line.startswith(f"| `{tool.name}`")]
            assert all(f"`{argument}`" in row for argument in tool.input_schema["properties"])
        assert await call("add", id="n3", text="Red Hand bombed the bridge.") == {"added": "n3"}
        assert "already has" in await call("add", id="n1", text="Forged.")
        assert (await call("search", type="Bombing"))["total"] == 2

    talk(project, refused)
    talk(project, allowed, may_write=True)


def test_the_manuals_examples_over_standard_input_and_output(project, tmp_path, monkeypatch, capfd):
    (program := tmp_path / "obie").write_text(
        f'#!/bin/sh\nPYTHONPATH="{os.pathsep.join(sys.path)}" exec "{sys.executable}" -m obie "$@"\n'
    )
    program.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    entry = json.loads(examples("agents.md", "json")[0])["mcpServers"]["news"]
    [code] = examples("agents.md", "python")
    arguments = [str(project.folder) if "news" in argument else argument for argument in entry["args"]]
    exec(code.replace('["mcp", "news"]', repr(arguments)).replace('"obie"', repr(entry["command"])), {})
    assert "bombed the depot" in capfd.readouterr().out


def test_without_the_extra_it_gives_the_install_command(project, monkeypatch):
    monkeypatch.setattr("obie.extras.find_spec", lambda _: None)
    with pytest.raises(ObieError, match=r"pip install .*\[agents]"):
        run("mcp", project.folder)

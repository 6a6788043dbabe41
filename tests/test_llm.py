"""An LLM as the teacher. The model is a mock that knows the terms below; $OBIE_TEST_LLM may name a real one."""

import json
import math
import os
import re
import shutil
import time

import pytest
from manual import examples, run_examples
from servers import serving

from obie import Document, ObieError, Project
from obie.domain.learned import FILLER, MENTION, RELATION
from obie.learning.questions import SpanQuestion
from obie.llm.endpoint import Completion, Unusable
from obie.llm.prompts import Prompter

ONTOLOGY = "classes: {Drug: {definition: An illegal substance.}, Gun: }"
TERMS = {"Drug": ["cocaine", "heroin", "cannabis", "opium"], "Gun": ["pistol", "rifle", "revolver", "shotgun"]}
TEXTS = [
    form.format(drug, gun)
    for drug, gun in zip(*TERMS.values(), strict=True)
    for form in ("Police seized {} and a {} at the port.", "The farmer sold {} and bought a tractor and a {}.")
]
CHAT = "/v1/chat/completions"


def completion(content, **more):
    content = content if isinstance(content, str) else json.dumps(content)
    return {"choices": [{"message": {"content": content}, **more}], "usage": {"total_tokens": 10}}


def marked(request):
    return re.search(r"\[\[(.*)]]", request.body["messages"][-1]["content"])[1]


def knowing(request):
    hits = [(term, label) for label, terms in TERMS.items() for term in terms if term in marked(request)]
    return completion(dict(zip(("words", "label"), hits[0] if hits else (marked(request), "none"), strict=True)))


def in_turn(*replies):
    """These replies, and right ones from then on."""
    waiting = list(replies)
    return lambda request: (lambda r: r(request) if callable(r) else r)(waiting.pop(0) if waiting else knowing)


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("llm")
    (folder / "o.yaml").write_text(ONTOLOGY)
    with Project.create(folder / "project", folder / "o.yaml") as project:
        project.add(*(Document(f"r{number}", text) for number, text in enumerate(TEXTS)))
        project.seed("Drug", "cocaine")
        project.teach()
    return folder / "project"


@pytest.fixture
def project(prepared, tmp_path, monkeypatch):
    monkeypatch.delenv("OBIE_LLM_KEY", raising=False)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    with Project(shutil.copytree(prepared, tmp_path / "project")) as copy:
        yield copy


@pytest.fixture
def llm():
    with serving({CHAT: knowing, "/v1/models": {"data": [{"id": "mock"}]}}) as site:
        yield site


def found(project, text):
    return {mention.span.text: mention.type for mention in project.extract_text(text).mentions if mention.type}


def said(project):
    return project._domains.answers.read(project.ontology)


def tell(project, words, reply, *, model=None, document=0):
    start = TEXTS[document].index(words)
    spans, whole = ((start, start + len(words)),), (0, len(TEXTS[document]))
    question = SpanQuestion(MENTION, Document(f"r{document}", TEXTS[document]), spans, "Drug", whole)
    project._domains.answers.add(question, reply, project.ontology, model)


def test_a_model_teaches_within_its_budget_and_can_be_withdrawn(project, llm):
    text = "Police seized hashish and a carbine at the port."
    before = found(project, text)
    done = project.teach_by_llm(f"{llm.url}/v1", budget=14)
    assert (done.model, sum(done.answers.values()), done.dropped, done.tokens) == ("mock", 14, [], 140)
    assert before != found(project, text) == {"hashish": "Drug", "carbine": "Gun"}
    assert len(llm.requests) == 1 + 14
    assert "An illegal substance; for example cocaine" in llm.requests[1].body["messages"][0]["content"]
    tell(project, "cocaine", {"answer": "yes"})
    with pytest.raises(ObieError, match='Did you mean "mock"'):
        project.withdraw_llm("mok")
    assert project.withdraw_llm("mock") == 14
    assert [verdict.by_model for verdict in said(project).verdicts] == [False]


@pytest.mark.parametrize("order", [1, -1])
def test_her_answer_overrules_a_models_whichever_came_first(project, order):
    turns = [("a pistol", {"answer": "yes"}, "mock"), ("pistol", {"answer": "fix", "type": "Gun"}, None)]
    for words, reply, model in turns[::order]:
        tell(project, words, reply, model=model)
    assert [(verdict.label, verdict.by_model) for verdict in said(project).verdicts] == [("Gun", False)]


def test_so_does_what_she_says_of_a_term_everywhere(project):
    tell(project, "port", {"answer": "no", "everywhere": True})
    tell(project, "port", {"answer": "yes"}, model="mock", document=2)
    assert not any(verdict.by_model for verdict in said(project).verdicts)


def test_a_models_answer_counts_for_less_and_does_not_hold_for_its_span(project):
    def belief():
        study = project._domains.study()
        number, run, _ = study.answered(MENTION)[0]
        return study.beliefs(MENTION).anything[study.apprentices[MENTION].sheet.row_of(number, run)]

    def origins():
        return [m.evidence.origin for facts in project.facts() for m in facts.mentions if m.span.text == "port"]

    tell(project, "port", {"answer": "yes", "everywhere": True}, model="mock")
    by_model = belief()
    assert "your answer" not in origins()
    tell(project, "port", {"answer": "yes"})
    assert belief() > by_model
    assert "your answer" in origins()


def test_her_undo_passes_over_a_models_answers(project):
    tell(project, "cocaine", {"answer": "yes"})
    tell(project, "port", {"answer": "no"}, model="mock")
    (round_ := project.teach()).answer({"answer": "undo"})
    assert (round_.undone, len(said(project).verdicts)) == ('yes to "cocaine"', 1)


def test_what_it_is_unsure_of_is_asked_of_her_first(project, llm):
    tokens = [{"token": t, "logprob": math.log(p)} for t, p in (('{"label": "', 1), ("Gun", 0.4), ('"}', 1))]
    doubting = completion('{"label": "Gun"}', logprobs={"content": tokens})
    llm.pages[CHAT] = in_turn(knowing, completion({"label": "unsure"}), knowing, doubting)
    assert project.teach_by_llm(llm.url, model="mock", budget=5).answers["unsure"] == 2
    round_, asked = project.teach(), []
    for reply in ("no", "unsure"):
        question = round_.question().to_json()
        asked.append(f"Text: {question['sentence']['text']}\nMarked words: {question['text']}")
        round_.answer({"answer": reply})
    assert asked == [re.sub(r"\[\[|]]", "", llm.requests[n].body["messages"][-1]["content"]) for n in (1, 3)]
    assert list(project._domains.answers.referred(project.ontology)) == []


def test_a_bad_reply_is_dropped_and_counted_and_the_run_goes_on(project, llm):
    faults = {
        "no JSON object": completion('{"label": "Dr'),
        'The label "Vessel"': completion({"words": "", "label": "Vessel"}),
        'does not have "a submarine"': completion({"words": "a submarine", "label": "Gun"}),
        "no chat completion": "<html>Welcome</html>",
        "The reply is no chat": {"choices": [{"message": {"content": None, "refusal": "No."}}]},
        "HTTP 429": (429, {"retry-after": "0"}, ""),
        "HTTP 500 Internal Server Error: It broke": (500, {"retry-after": "0"}, {"error": {"message": "It broke."}}),
        "within 1.5 seconds": lambda _: time.sleep(3) or "",
        "limit of 4 MB": "x" * 5_000_000,
    }
    (project.folder / "obie.toml").write_text("outside_classes = false\n[llm]\ntimeout = 1.5\n")
    llm.pages[CHAT] = in_turn(*faults.values())
    done = project.teach_by_llm(llm.url, budget=len(faults) + 3)
    assert all(cause in dropped for cause, dropped in zip(faults, done.dropped, strict=True))
    assert sum(done.answers.values()) == done.summary.answers == 3
    assert len({str(request.body) for request in llm.requests}) == len(llm.requests)


def test_a_server_that_stays_silent_ends_the_run_and_the_answers_stay(project, llm):
    llm.pages[CHAT] = in_turn(knowing, *[(503, {"retry-after": "0"}, "")] * 20)
    with pytest.raises(ObieError, match="8 questions in a row"):
        project.teach_by_llm(llm.url, model="mock")
    assert (len(llm.requests), project.withdraw_llm()) == (9, 1)


def test_a_server_that_knows_no_schema_is_asked_plainly(project, llm):
    llm.pages[CHAT] = lambda request: (400, {}, "") if "response_format" in request.body else knowing(request)
    assert project.teach_by_llm(llm.url + CHAT, model="mock", budget=3).summary.answers == 3
    assert len(llm.requests) == 4


def test_the_key_is_sent_to_the_endpoint_alone_and_never_stored_or_shown(project, llm, monkeypatch):
    monkeypatch.setenv("OBIE_LLM_KEY", "sk-s3cret")
    refusal = 401, {}, {"error": {"message": "Bad key sk-s3cret"}}
    with serving() as other:
        llm.pages[CHAT] = in_turn(knowing, refusal, (307, {"location": other.url + CHAT}, ""))
        for cause in (r"401 Unauthorized: Bad key \[key]", "No redirect is followed"):
            with pytest.raises(ObieError, match=cause):
                project.teach_by_llm(llm.url, model="mock")
    assert (llm.requests[0].headers["authorization"], other.requests) == ("Bearer sk-s3cret", [])
    assert not any(b"s3cret" in file.read_bytes() for file in project.folder.rglob("*") if file.is_file())


def test_the_manuals_example_sends_nothing_until_she_allows_the_endpoint(project, llm):
    with pytest.raises(ObieError, match="Name the LLM"):
        project.teach_by_llm()
    [settings] = examples("llm.md", "toml")
    with (project.folder / "obie.toml").open("a") as file:
        file.write(settings.replace("http://localhost:8080", llm.url).replace("= 300", "= 2"))
    with pytest.raises(ObieError, match="not yet allowed"):
        project.teach_by_llm()
    assert llm.requests == []
    changes = {"drugs": str(project.folder), "http://localhost:8080": llm.url, "--budget 300": "--budget 3"}
    asked, withdrawn, _, again = run_examples("llm.md", changes)
    assert ("3 answers saved" in asked.stderr, withdrawn.stderr) == (True, "3 answers withdrawn.\n")
    assert json.loads(again.stdout)["summary"]["answers"] == 2
    [code] = examples("llm.md", "python")
    exec(code.replace("drugs", str(project.folder)).replace("http://localhost:8080", llm.url).replace("=300", "=1"), {})
    assert project.withdraw_llm() == 3


ROLES = """
classes: {Person: , Drug: }
events: {Seizure: {roles: {suspect: Person, cargo: Drug}}}
relations: {owns: {domain: Person, range: Drug}, sells: {domain: Person, range: Drug}}
"""


@pytest.mark.parametrize(
    ("task", "text", "answer"),
    [
        (MENTION, '{"words": "[[raw]]", "label": "drug"}', {"answer": "yes"}),
        (MENTION, 'Sure!\n```json\n{"label": "None"}\n```', {"answer": "no"}),
        (
            MENTION,
            '<think>{"label": "none"}?</think>{"words": "Raw opium", "label": "Drug"}',
            {"answer": "fix", "type": "Drug", "start": 9, "end": 18},
        ),
        (MENTION, '{"words": "Ana", "label": "Person"}', None),
        (MENTION, '{"label": ["Drug"]}', None),
        (
            FILLER,
            '{"label": "Seizure.suspect"}',
            {"answer": "fix", "event": "Seizure", "role": "suspect", "start": 9, "end": 12},
        ),
        (FILLER, '{"label": "Seizure.cargo"}', {"answer": "yes"}),
        (RELATION, '{"label": "sells"}', {"answer": "fix", "type": "sells"}),
        (RELATION, '{"label": "owns"}', {"answer": "yes"}),
    ],
)
def test_a_reply_becomes_the_answer_that_a_person_would_give(make_project, task, text, answer):
    labels = {MENTION: ["Drug", "Person"], FILLER: ["cargo", "suspect"], RELATION: ["owns", "sells"]}
    prompter, spans = Prompter(make_project(ROLES).ontology, labels, []), ((0, 3), (9, 12))[task != RELATION :]
    event = "Seizure" if task == FILLER else None
    question = SpanQuestion(task, Document("a", "Ana kept raw opium."), spans, labels[task][0], (0, 19), event)
    assert "kept [[raw]] opium" in prompter.messages(question)[1]["content"]
    if answer:
        assert prompter.answer(question, Completion(text)) == answer
    else:
        with pytest.raises(Unusable):
            prompter.answer(question, Completion(text))


@pytest.mark.skipif("OBIE_TEST_LLM" not in os.environ, reason="$OBIE_TEST_LLM names no endpoint with one model")
def test_a_real_server(project):
    done = project.teach_by_llm(os.environ["OBIE_TEST_LLM"], budget=6)
    assert sum(done.answers.values()) + len(done.dropped) == 6
    assert sum(done.answers.values()) >= 3
    assert done.tokens > 0
    assert len(list(project._domains.answers.referred(project.ontology))) <= done.answers.get("unsure", 0)
    assert project.withdraw_llm(done.model) == sum(done.answers.values())

import json

import pytest
from harbour import add, harbour
from hypothesis import given
from hypothesis import strategies as st
from manual import run

from obie import ObieError, Project
from obie.collection.values import Filter
from obie.finding.asking.questions import read_question

NEWS = (
    "2025-03-05: Norvane Labs bought Tessaly Optics for $40 million on Monday. Mara Voss, a chemist, works for "
    "Norvane Labs.",
    "2025-04-10: Police arrested Ivo Brandt in Leeds yesterday. Ivo Brandt, 52, had stolen three paintings. Twelve "
    "people were injured in a storm in Glasgow.",
    "2025-05-02: Anna Keller is the mother of Paul Keller. Anna Keller did not sell Keller Foods.",
    "2025-06-20: A flood destroyed the Ashby bridge.",
    "Daniel Reyes, the chairman of Brumio Freight, praised the plan.",
)


@pytest.fixture(scope="module")
def news(tmp_path_factory):
    with Project.create(tmp_path_factory.mktemp("asking") / "news") as project:
        add(project, *NEWS)
        project.update()
        yield project


@pytest.mark.parametrize(
    ("question", "answer", "basis"),
    [
        ("Who does Mara Voss work for?", "Norvane Labs", "facts"),
        ("Who is Mara Voss?", "a chemist", "facts"),
        ("Who is the chairman of Brumio Freight?", "Daniel Reyes", "facts"),
        ("Who is the Chairman of Brumio Freight?", "Daniel Reyes", "facts"),
        ("How old is Ivo Brandt?", "52", "facts"),
        ("Who is Paul Keller's parent?", "Anna Keller", "facts"),
        ("Who bought Tessaly Optics?", "Norvane Labs", "general events"),
        ("who acquired tessaly optics", "Norvane Labs", "general events"),
        ("WHAT DID NORVANE LABS PURCHASE?", "Tessaly Optics", "general events"),
        ("By whom was Tessaly Optics bought?", "Norvane Labs", "general events"),
        ("When was Tessaly Optics bought?", "2025-03-03", "general events"),
        ("How much did Norvane Labs buy Tessaly Optics for?", "$40 million", "general events"),
        ("Where was Ivo Brandt detained?", "Leeds", "general events"),
        ("In which city was Ivo Brandt arrested?", "Leeds", "general events"),
        ("How many people were hurt in Glasgow?", "Twelve", "passages"),
        ("When was the Ashby bridge destroyed?", "2025-06-20 or earlier", "passages"),
    ],
)
def test_a_question_is_answered_from_the_best_basis_that_has_it(news, question, answer, basis):
    reply = news.explore().ask(question)
    assert [(own.text, own.basis) for own in reply.answers[:1]] == [(answer, basis)]
    for quotation in reply.answers[0].evidence:
        text = news.knowledge().document(quotation.document).document.text
        assert all(text[span.start : span.end] == span.text for span in (quotation.sentence, *quotation.marks))
    fact = reply.answers[0].evidence[0].fact
    assert fact is None if basis == "passages" else news.knowledge().fact(fact)


@pytest.mark.parametrize(
    ("question", "why"),
    [
        ("Who bought Zembla Motors?", "no document speaks of Zembla Motors"),
        ("How many goats did Ivo Brandt steal?", "no document speaks of goats"),
        ("Who bought Norvane Labs?", "nothing found"),
        ("Who arrested Mara Voss?", "nothing found"),
        ("Who sold Keller Foods?", "nothing found"),
        ("Who is Anna Keller's parent?", "nothing found"),
        ("Where was Mara Voss born?", "nothing found"),
        ("Why was Ivo Brandt arrested?", "only who, what"),
        ("Who?", "does not say what it is about"),
    ],
)
def test_it_says_when_it_does_not_know(news, question, why):
    reply = news.explore().ask(question)
    assert not reply.answers
    assert reply.remark.startswith("I do not know") and why in reply.remark


def test_what_happened_gives_an_event(news):
    assert news.explore().ask("What happened to Tessaly Optics?").answers[0].text.startswith("buy")


def test_the_command_gives_the_evidence_or_the_nearest_passages(news):
    printed = run("ask", news.folder, "Where", "was Ivo Brandt arrested?").stdout
    assert "Police arrested Ivo Brandt in Leeds yesterday." in printed and "general event" in printed
    reply = json.loads(run("ask", news.folder, "Why was Ivo Brandt arrested?", "--json").stdout)
    assert reply["passages"][0]["sentence"]["text"].startswith("Police arrested")


def test_descriptors_and_general_events_have_trends(news):
    assert [series.name for series in news.explore().trend("descriptors", Filter(entity="Mara Voss")).series] == [
        "chemist"
    ]
    assert {"buy", "arrest"} <= {series.name for series in news.explore().trend("events").series}


def test_incidents_are_asked_about_by_role_and_counted(make_project):
    project = harbour(
        make_project,
        "2024-05-01: The Norvik rammed the Tessaly.",
        "2025-02-01: The Brumio struck the Norvik in fog.",
        "2025-06-01: The Velmar struck the Zembla. The Norvik towed it home.",
    )
    answers = {
        "What was the target of the Brumio?": "Norvik",
        "Which vessel rammed the Tessaly?": "Norvik",
        "How many collisions were there?": "3",
        "How many collisions were there in 2025?": "2",
        "How many collisions involved the Norvik?": "2",
    }
    given = {question: project.explore().ask(question).answers[0] for question in answers}
    assert {question: own.text for question, own in given.items()} == answers
    assert {own.basis for own in given.values()} == {"facts"}


def test_what_she_rejected_is_not_read_again_from_its_passage(make_project):
    project = harbour(make_project, "The Norvik rammed the Tessaly.")
    project.correct.reject(project.knowledge().facts(Filter(kind="event")).items[0].id)
    assert not project.explore().ask("Which vessel rammed the Tessaly?").answers


@pytest.mark.parametrize(
    ("text", "predicate", "focus", "wanted"),
    [
        ("Who sank the ferry?", "sank", None, "subject"),
        ("Who was the ferry sunk by?", "sunk", None, "subject"),
        ("Which ships were sunk in 1941?", "sunk", "ships", "object"),
        ("What did the rebels blow up?", "blow up", None, "object"),
        ("Who did she sell the ferry to?", "sell", None, "to"),
        ("Who's the captain of the ferry?", "captain", None, "is"),
        ("How many sailors took part in the strike?", "participate", "sailors", "subject"),
    ],
)
def test_a_questions_form_is_read(text, predicate, focus, wanted):
    question = read_question(text)
    assert (question.predicate.word, question.focus and question.focus.word, question.wanted) == (
        predicate,
        focus,
        wanted,
    )


WORDS = "who what which when where how many much old did was is has by to in of the Mara Voss Leeds 2025 buy arrested "
WORDS += "happened people took place up that not 's \" * ( - ? NEAR OR é 😀 \x00"


@given(st.lists(st.sampled_from(WORDS.split(" ")), max_size=7))
def test_any_words_get_a_reply_or_a_clear_error(news, words):
    try:
        assert news.explore(update=False).ask(" ".join(words)).remark
    except ObieError as error:
        assert "holds no word" in str(error)


def test_a_long_question_is_refused(news):
    with pytest.raises(ObieError, match="up to 60 words"):
        news.explore().ask("Who " * 61)

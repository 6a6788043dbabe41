"""The pages, in real Chromium."""

import csv
import os
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from served import serving

from obie import Project

NAMES = ("chromium", "chromium-browser", "google-chrome")
CHROMIUM = os.environ.get("OBIE_CHROMIUM") or next(filter(None, map(shutil.which, NAMES)), None)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="The pages' tests need Chromium, on PATH or in OBIE_CHROMIUM.")

MARKUP = """<script>window.ran = 1</script> <img src=x onerror="window.ran = 1"> &amp; 👩‍🚒🔥 café 𝕏\r
\r
🧯 A blaze gutted the old warehouse. The 🚒 crew saved a kiosk, and smoke blackened a chapel."""
FILES = {
    "<b>notes 🔥.txt": MARKUP,
    "mill.txt": "A blaze destroyed a paper mill on Monday. Smoke blackened a depot. A bakery was spared.",
    "depot.txt": "A blaze damaged a bus depot. Workers left the warehouse, and a foundry closed.",
    "broken.pdf": "This is no PDF.",
}


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        expect.set_options(timeout=90_000)
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu", "--disable-quic"])
        yield browser
        browser.close()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("workbench") / "fires"


@pytest.fixture(scope="module")
def address(folder):
    with serving(folder) as api:
        yield str(api.base_url)


@pytest.fixture
def page(browser, address):
    """No page may fail, break its content security policy, run a document's script or ask another host."""
    context = browser.new_context(base_url=address, viewport={"width": 1366, "height": 768}, reduced_motion="reduce")
    troubles = []
    context.set_default_timeout(90_000)
    context.on("weberror", lambda error: troubles.append(error.error))
    context.on("console", lambda line: line.type == "error" and "409" not in line.text and troubles.append(line.text))
    context.on("request", lambda request: request.url.startswith((address, "data:")) or troubles.append(request.url))
    yield (page := context.new_page())
    assert page.evaluate("window.ran") is None
    context.close()
    assert not troubles


def click(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).first.click()


def visit(page, name):
    page.get_by_role("navigation", name="Main").get_by_role("link", name=name).click()


def enter(field, text):
    field.fill(text)
    field.press("Enter")


def point_at(text, words):
    """The screen's points at the start and the end of some words, found with no help from the page's own code."""
    return text.evaluate(
        """(element, words) => {
            const nodes = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
            while (nodes.nextNode()) {
                const [at, range] = [nodes.currentNode.data.indexOf(words), new Range()];
                if (at < 0) continue;
                range.setStart(nodes.currentNode, at);
                range.setEnd(nodes.currentNode, at + words.length);
                const boxes = [...range.getClientRects()], middle = (box) => box.top + box.height / 2;
                return [[boxes[0].left + 1, middle(boxes[0])], [boxes.at(-1).right - 1, middle(boxes.at(-1))]];
            }
        }""",
        words,
    )


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=4)
    page.mouse.up()


def said(folder):
    with Project(folder) as project:
        return [(v.spans[0].quote, v.label) for v in project._domains.answers.read(project.ontology).verdicts]


def start(page):
    page.goto("#/explore")
    click(page, "Add documents", "link")
    files = [{"name": name, "mimeType": "text/plain", "buffer": text.encode()} for name, text in FILES.items()]
    page.get_by_label("Document files").set_input_files(files)
    expect(page.get_by_text("3 documents added")).to_be_visible()
    expect(page.get_by_role("alert")).to_contain_text("broken.pdf: Is damaged")
    page.get_by_text("Sketch your own").click()
    for name in ("Person", "Organization", "Place"):
        click(page, f"Remove {name}")
    enter(page.get_by_label("Kinds of things"), "building, vehicle")
    page.get_by_label("Event", exact=True).fill("fire")
    page.get_by_label("Detail").fill("site")
    page.get_by_label("Its kind").select_option("building")
    click(page, "Create ontology")
    enter(page.get_by_label("Example words for fire"), "blaze")
    enter(page.get_by_label("Example words for building"), "warehouse, mill, depot")
    expect(page.get_by_text("4 seeds")).to_be_visible()


def teach(page, folder):
    def answered(key, count):
        page.keyboard.press(key)
        expect(page.locator(".tally")).to_have_text(str(count))

    page.goto("#/teach?focus=Building")
    asked, text = page.locator(".asked"), page.locator(".case .prose")
    words = asked.text_content()
    answered("n", 1)
    assert said(folder) == [(words, None)]
    answered("z", 0)
    expect(asked).to_have_text(words)

    # Her fix runs from the sentence's start, by a drag, to its end, by keys, and has another class.
    sentence, grip = page.locator(".sentence").text_content(), page.locator(".handle.start").bounding_box()
    box = page.locator(".sentence").evaluate("element => element.getClientRects()[0].toJSON()")
    drag(page, (grip["x"], grip["y"] + 8), (box["left"] + 1, box["top"] + 8))
    while asked.text_content() != sentence:
        page.keyboard.press("ArrowRight")
        assert sentence.startswith(asked.text_content())
    page.keyboard.press("c")
    enter(page.get_by_role("combobox", name="The right term"), "veh")
    expect(page.locator(".term")).to_have_text("vehicle")
    answered("y", 1)
    assert said(folder)[-1] == (sentence, "Vehicle")
    answered("z", 0)

    for key in ("m", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    missed = text.locator(".cursor").text_content()
    enter(page.get_by_role("combobox", name="Its class or event"), "vehicle")
    expect(page.locator(".tally")).to_have_text("1")
    assert said(folder) == [(missed, "Vehicle")]
    answered("z", 0)
    assert said(folder) == []

    # A second tab takes over the round, and the first tab's answer to its old question is not saved.
    other = page.context.new_page()
    other.goto("#/teach?focus=Building")
    expect(other.locator(".asked")).to_be_visible()
    other.close()
    page.keyboard.press("n")
    expect(page.get_by_text("Here is a fresh question")).to_be_visible()
    expect(asked).to_be_visible()
    answered("y", 1)
    assert said(folder) == [(words, "Building")]
    expect(page.locator(".standings")).to_contain_text("warehouse")
    click(page, "Finish")
    expect(page.get_by_text("The facts are up to date")).to_be_visible()


def correct(page, folder):
    visit(page, "Read")
    page.get_by_role("link", name="<b>notes 🔥.txt").click()
    text = page.locator(".leaf .prose")
    assert text.text_content() == MARKUP
    expect(text.locator("mark.trigger")).to_have_text("blaze")
    drag(page, *point_at(text, "crew"))
    enter(page.get_by_role("combobox", name="Mark these words as"), "vehicle")
    expect(text.locator("mark[data-label=vehicle]")).to_have_text("crew")
    assert text.locator("mark[data-label=vehicle]").get_attribute("data-start") == str(MARKUP.index("crew"))
    text.locator("mark[data-label=vehicle]").click()
    expect(page.locator(".reason")).to_contain_text("Your answer")
    click(page, "Wrong")
    expect(text.locator("mark", has_text="crew")).to_have_count(0)
    assert said(folder)[-2:] == [("crew", "Vehicle"), ("crew", None)]


def make_a_rule(page, folder):
    visit(page, "Rules")
    click(page, "New rule from an example", "link")
    enter(page.get_by_role("combobox", name="What should the rule find?"), "fire")
    page.get_by_label("An example sentence").fill("chapel")
    page.get_by_role("button", name=re.compile("blackened a chapel")).click()
    expect(page.get_by_role("button", name="Word that reports it")).to_have_attribute("aria-pressed", "true")
    for words in ("blackened", "chapel"):
        drag(page, *point_at(page.locator(".example"), words))
    expect(page.get_by_role("heading", name="2 matches in 2 documents")).to_be_visible()
    enter(page.get_by_label("Other words for blackened"), "damaged")
    expect(page.get_by_role("heading", name="3 matches in 3 documents")).to_be_visible()
    click(page, "Review and save")
    expect(page.get_by_role("dialog")).to_contain_text("site: chapel")
    click(page, "Save rule")
    click(page, "Update facts")
    expect(page.get_by_text("The facts are up to date")).to_be_visible()
    assert "blackened|damaged <site" in (folder / "rules.yaml").read_text(encoding="utf-8")


def explore_and_export(page):
    visit(page, "Explore")
    page.get_by_label("Search the reports").fill("kiosk")
    expect(page.get_by_role("table", name="1 incident", exact=True)).to_be_visible()
    click(page, "chapel")
    evidence = page.get_by_role("complementary", name="Evidence")
    expect(evidence.locator("mark[data-label=site]")).to_have_text("chapel")
    evidence.get_by_role("link", name="notes").click()
    expect(page.locator(".leaf .chosen", has_text="chapel")).to_be_visible()
    visit(page, "Review")
    click(page, "Export", "link")
    with page.expect_download() as download:
        page.get_by_role("button", name="a row for each incident report").click()
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        assert any("chapel" in row["site"] for row in csv.DictReader(file))


def audit(page, folder):
    """By keys alone, once it has begun."""

    def answer(*keys):
        count = int(page.locator(".tally").inner_text())
        expect(page.locator(".lesson > [aria-busy=false] .question")).to_be_visible()
        for key in keys:
            page.keyboard.press(key)
        expect(page.locator(".tally")).to_have_text(str(count + (-1 if keys == ("z",) else 1)))

    visit(page, "Audit")
    click(page, "Begin an audit")
    page.get_by_label("Ask about").select_option("event")
    expect(page.locator(".question h2")).to_contain_text("report")
    for key in "nzy":
        answer(key)
    page.get_by_label("To measure").select_option("passages")
    expect(page.locator(".question h2")).to_contain_text("events here")
    shown = page.locator(".listed li").count()
    page.keyboard.press("1")
    for key in ("m", "Shift+ArrowRight", "Enter"):
        page.keyboard.press(key)
        expect(page.locator("mark.cursor").first).to_be_visible()
    enter(page.get_by_role("combobox", name="The right term"), "fire")
    expect(page.locator(".listed li")).to_have_count(shown + 1)
    answer("y")
    click(page, "Figures", "link")
    expect(page.locator(".figures tbody tr").first).to_contain_text("100%")
    with Project(folder) as project:
        latest = project.correct.history().items[0]
    assert latest.text.endswith(f"{max(shown - 1, 0)} right, {min(shown, 1)} wrong, 1 missed")


def look_at_every_page(page):
    """On a narrow screen each fits, shows no error, and has a name for every control."""
    page.set_viewport_size({"width": 390, "height": 800})
    seen, waiting = (
        set(),
        ["#/start", "#/ontology?name=Fire", "#/ontology/suggestions", "#/explore/ask?question=What+burned"],
    )
    for address in waiting:
        if address not in seen and address != "#/teach":
            seen.add(address)
            page.goto(address)
            page.evaluate("() => new Promise((done) => requestAnimationFrame(() => setTimeout(done, 30)))")
            expect(page.locator("[aria-busy=true], main progress")).to_have_count(0)
            assert page.get_by_role("alert").all_text_contents() == [], address
            assert page.locator("main").evaluate("main => main.scrollWidth <= main.clientWidth"), address
            unnamed = re.findall(
                r"- (?:button|link|textbox|searchbox|combobox|checkbox)(?: \[.*\])?$",
                page.locator("body").aria_snapshot(),
                re.MULTILINE,
            )
            assert not unnamed, address
            waiting += page.locator(".pages a, .tabs a").evaluate_all("all => all.map((a) => a.hash.split('?')[0])")
    assert {"#/explore/map", "#/review/history", "#/rules/learned"} < seen


def test_from_an_empty_folder_to_an_exported_table(page, folder):
    start(page)
    teach(page, folder)
    correct(page, folder)
    make_a_rule(page, folder)
    explore_and_export(page)
    audit(page, folder)
    look_at_every_page(page)


def test_the_ontology_is_edited_in_one_tab_and_shows_in_another(page):
    other = page.context.new_page()
    for tab in (other, page):
        tab.goto("#/ontology")
    click(page, "New term")
    page.get_by_label("Name").fill("Boat & tug 🚤")
    click(page, "Add")
    click(page, "Edit")
    page.get_by_label("Definition").fill("<i>It floats.</i>")
    click(page, "Save")
    expect(page.locator(".dossier header p").first).to_have_text("<i>It floats.</i>")
    other.get_by_label("Search the ontology").fill("tug")
    expect(other.get_by_role("link", name="tug")).to_be_visible()
    click(page, "Delete")
    click(page.get_by_role("dialog"), "Delete")
    expect(other.get_by_text("No term has those words")).to_be_visible()

import io
from html import escape

import docx
import pytest
from files import only, read, refusal, saved, zipped, zones
from hypothesis import given
from hypothesis import strategies as st

STORY = [
    f"The fire at depot {n} burned for hours, and crews from three towns fought it into the night." for n in range(6)
]
MENU = "".join(f'<li><a href="/{n}">Section {n}</a></li>' for n in range(8))
WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


@pytest.mark.parametrize("story", [STORY, STORY[:1]])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_page_gives_its_article_and_no_navigation(tmp_path, story, encoding):
    page = f"""<!DOCTYPE html><html><head><meta charset="utf-8"><title>Café burns | The Post</title>
        <meta property="article:published_time" content="2024-03-14"><script>var menu = "Sign in";</script></head>
        <body><div class="menu"><ul>{MENU}</ul></div><article><h1>Café burns</h1>
        <p>{"</p><p>".join(story)}</p></article>
        <footer>Copyright 2019 The Post</footer></body></html>"""
    document = only(tmp_path, "a.html", page.encode(encoding))
    assert (document.text, document.date) == ("\n\n".join(["Café burns", *story]), "2024-03-14")
    assert zones(document, "title") == ["Café burns"]


def test_inline_markup_joins_and_cells_and_items_part(tmp_path):
    page = "<p>Nor<b>vane</b> grew.<ul><li>One<li>Two</ul><table><tr><td>Ana Reyes<td>Acme</table></html>© 2019"
    document = only(tmp_path, "a.htm", page)
    assert document.text == "Norvane grew.\n\nOne\n\nTwo\n\nAna Reyes\n\nAcme\n\n© 2019"
    assert (zones(document, "list"), zones(document, "table")) == (["One\n\nTwo"], ["Ana Reyes\n\nAcme"])
    assert document.date is None


@given(st.lists(st.text("ab <>&\"'é😀", min_size=1).filter(str.strip), min_size=1, max_size=4))
def test_zones_point_at_their_own_text(tmp_path_factory, cells):
    page = f"<p>Before.</p><table><tr>{''.join(f'<td>{escape(cell)}</td>' for cell in cells)}</table><p>After.</p>"
    [table] = zones(only(tmp_path_factory.mktemp("html"), "a.html", page), "table")
    assert table.split("\n\n") == [" ".join(cell.split()) for cell in cells]


def test_markdown_loses_its_markup(tmp_path):
    text = "---\ndate: 14 March 2024\n---\n# Fire\n\n**Ana** met\n[Sam](a.md). ![logo](a.png)\n\n|a|b|\n|-|-|\n|c|d|\n"
    document = only(tmp_path, "a.md", text)
    assert (document.text, document.date) == ("Fire\n\nAna met Sam.\n\na\n\nb\n\nc\n\nd", "2024-03-14")
    assert zones(document, "title") == ["Fire"]


def test_xml_of_any_vocabulary(tmp_path):
    text = """<!DOCTYPE memo [<!ENTITY firm "Norvane">]><memo><headline>Fire</headline><date>2024-03-14</date>
        <to>Ana Reyes</to><body><p>It hit <org>&firm;</org> today.</p><p>All left.</p></body></memo>"""
    document = only(tmp_path, "a.xml", text)
    assert (document.text, document.date) == ("Fire\n\nIt hit Norvane today.\n\nAll left.", "2024-03-14")
    assert document.metadata["to"] == "Ana Reyes"


def test_a_feed_gives_a_document_for_each_item(tmp_path):
    item = "<item><title>{}</title><pubDate>Thu, 14 Mar 2024 09:00:00 GMT</pubDate><description>{}</description></item>"
    items = item.format("Fire", escape("<p>A <b>depot</b> burned.</p>")) + item.format("Flood", "A dam broke.")
    documents, _ = read(saved(tmp_path, "a.rss", f"<rss><channel><title>The Post</title>{items}</channel></rss>"))
    assert [(d.text, d.date) for d in documents] == [
        ("Fire\n\nA depot burned.", "2024-03-14"),
        ("Flood\n\nA dam broke.", "2024-03-14"),
    ]


def test_another_files_entity_is_never_read(tmp_path):
    other = saved(tmp_path, "other.txt", "Private.")
    text = f'<!DOCTYPE a [<!ENTITY x SYSTEM "{other.as_uri()}">]><a>See &x;</a>'
    assert "never read" in refusal(tmp_path, "a.xml", text)


def test_markup_past_a_limit_is_refused(tmp_path):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    assert "entities expand" in refusal(tmp_path, "a.xml", f'<!DOCTYPE a [<!ENTITY e0 "ha">{entities}]><a>&e9;</a>')
    for name in ("b.xml", "b.html"):
        for depth in (600, 5000):
            assert "nest more than" in refusal(tmp_path, name, "<div>" * depth + "Deep." + "</div>" * depth)
    assert "not well-formed" in refusal(tmp_path, "c.xml", "<a><b>Cut")
    assert "holds no text" in refusal(tmp_path, "d.html", "<html><body><script>draw()</script></body></html>")


def test_word_with_a_title_a_list_and_a_table(tmp_path):
    file = docx.Document()
    file.sections[0].header.paragraphs[0].text = "Running head"
    file.add_heading("Fire report", 0)
    file.add_paragraph("Leeds, 14 March 2024")
    file.add_paragraph("Call the ", "List Bullet").add_run("brigade").bold = True
    row = file.add_table(1, 2).rows[0]
    row.cells[0].text, row.cells[1].text = "Ana Reyes", "Acme"
    file.save(content := io.BytesIO())
    document = only(tmp_path, "a.docx", content.getvalue())
    assert [zones(document, kind) for kind in ("title", "dateline", "list", "table")] == [
        ["Fire report"],
        ["Leeds, 14 March 2024"],
        ["Call the brigade"],
        ["Ana Reyes\n\nAcme"],
    ]
    assert (document.date, "Running" in document.text) == ("2024-03-14", False)


def test_word_with_tracked_changes_and_a_footnote(tmp_path):
    run = "<w:r><w:t>{}</w:t></w:r>".format
    body = f"<w:p>{run('It ')}<w:del>{run('never ')}</w:del><w:ins>{run('burned.')}</w:ins></w:p>"
    parts = {"document": body, "footnotes": f"<w:footnote><w:p>{run('Or so they said.')}</w:p></w:footnote>"}
    content = zipped({f"word/{name}.xml": f"<w:{name} {WORD}>{xml}</w:{name}>" for name, xml in parts.items()})
    document = only(tmp_path, "a.docx", content)
    assert (document.text, zones(document, "footnote")) == ("It burned.\n\nOr so they said.", ["Or so they said."])
    assert "damaged" in refusal(tmp_path, "b.docx", content[:-40])

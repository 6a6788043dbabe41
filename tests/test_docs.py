import re
import runpy
from pathlib import Path

from typer.main import get_command

from obie.cli.commands import app
from obie.demo import FILES
from obie.ontology.sketch import read_sketch

ROOT = Path(__file__).parent.parent


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


def test_every_command_and_option_is_documented():
    def usages(command, words):
        if hasattr(command, "commands"):
            return [usage for name, sub in command.commands.items() for usage in usages(sub, f"{words} {name}")]
        return [(words, [param.opts for param in command.params if param.opts[0].startswith("-")])]

    lines = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8").splitlines()
    for words, options in usages(get_command(app), "obie"):
        described = " ".join(line for line in lines if line.startswith(f"| `{words} "))
        assert described, words
        assert all(any(spelling in described for spelling in option) for option in options), words


def test_the_readmes_job(make_project):
    project = make_project(examples("README.md", "yaml")[0], seeds={"Fire": ["blaze", "caught fire"]})
    [template] = project.extract_text("A blaze broke out at a warehouse in Leeds.").templates
    assert template.slots == {"place": [["Leeds"]], "site": [["warehouse"]]}


def test_the_example_ontology():
    ontology = read_sketch(examples("docs/ontologies.md", "yaml")[0], "example.yaml")
    assert list(ontology.roles("Fire")) == ["cost", "site", "victim"]


def test_the_example_rules(make_project):
    project = make_project((FILES / "ontology.yaml").read_text(encoding="utf-8"), examples("docs/rules.md", "yaml")[0])
    assert project.test_rules() == (2, [])


def test_the_python_example(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("example.py").write_text(examples("docs/python.md", "python")[-1])
    runpy.run_path("example.py")
    assert capsys.readouterr().out.startswith("Maria Reyes affiliatedWith Norvane Labs Inc.")
    assert "Acme Corp." in Path("facts.csv").read_text(encoding="utf-8")

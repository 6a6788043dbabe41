"""A project's obie.toml."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from obie.faults import Fault, ObieError, did_you_mean
from obie.language.models import DEFAULT_ENCODER
from obie.remote import WEB, is_address
from obie.textfiles import lines_of, read_text

KEY_VARIABLE = "OBIE_LLM_KEY"
_LONGEST, _LARGEST = 2000, 200_000  # lines and characters
# tomllib takes quadratic time and memory over one.
_DOTTED_KEY = re.compile(r"""(?<![\w-])(?:(?:[\w-]++|"[^"\n]*"|'[^'\n]*')[ \t]*+\.[ \t]*+){50}""")
_SECRET = re.compile(r"key|token|secret|password", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Setting:
    default: Any
    expected: str  # in words
    example: str
    allows: Callable[[Any], bool]


def _is_text(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip()) and value.isprintable()


def _is_address(value: Any, schemes: tuple[str, ...] = WEB) -> bool:
    return _is_text(value) and is_address(value, schemes) and "@" not in urlsplit(value).netloc


def _are_sources(value: object) -> bool:
    return isinstance(value, list) and all(
        _is_text(source) and ("://" not in source or _is_address(source, (*WEB, "ftp", "ftps"))) for source in value
    )


def _amount(default: float, unit: str, least: float, most: float, kinds: tuple[type, ...] = (int, float)) -> Setting:
    expected = f"a number of {unit} from {least:,} to {most:,}"
    return Setting(default, expected, str(default), lambda value: type(value) in kinds and least <= value <= most)


_ADDRESS = "an http or https address with no login"
SETTINGS = {
    "encoder": Setting(DEFAULT_ENCODER, "a model's name or folder", f'"{DEFAULT_ENCODER}"', _is_text),
    "threshold": Setting(None, "a number between 0 and 1", "0.8", lambda value: type(value) is float and 0 < value < 1),
    # A project from before this setting may have been taught about such classes.
    "outside_classes": Setting(True, "true or false", "false", lambda value: isinstance(value, bool)),
    "llm.endpoint": Setting(None, _ADDRESS, '"http://localhost:8080/v1"', _is_address),
    "llm.model": Setting(None, "the model's name", '"my-model"', _is_text),
    "llm.budget": _amount(100, "questions", 1, 100_000, (int,)),
    "llm.timeout": _amount(60, "seconds", 0.1, 3600),
    "watch.sources": Setting(
        [],
        "a list of folders, and of http, https, ftp or ftps addresses with no login",
        '["inbox", "https://example.org/news.rss"]',
        _are_sources,
    ),
    "watch.webhook": Setting(None, _ADDRESS, '"https://example.org/hook"', _is_address),
    "watch.interval": _amount(300, "seconds", 0.1, 604_800),
    "watch.settle": _amount(5, "seconds", 0, 3600),
    "watch.timeout": _amount(60, "seconds", 0.1, 3600),
    "watch.most_mb": _amount(50, "megabytes", 0.001, 1000),
}
_TABLES = {name.partition(".")[0] for name in SETTINGS if "." in name}


def read_settings(path: Path) -> dict[str, Any]:
    """Every setting by its dotted name, with its default where the file is silent."""
    lines = lines_of(read_text(path)) if path.exists() and path.stat().st_size else []
    if len(lines) > _LONGEST or sum(map(len, lines)) > _LARGEST:
        raise ObieError(Fault(str(path), f"Has more than {_LONGEST:,} lines or {_LARGEST:,} characters."))
    if number := next((number for number, line in enumerate(lines, 1) if _DOTTED_KEY.search(line)), None):
        raise ObieError(Fault(f"{path}:{number}", "The name has too many dots. A setting's has one at most."))
    try:
        given = _parsed(lines)
    except tomllib.TOMLDecodeError as error:
        cause, _, where = str(error).partition(" (at ")
        line = named[1] if (named := re.match(r"line (\d+)", where)) else len(lines)
        fix = "Write `name = value`, with text in quotes, and a Windows path in single quotes."
        raise ObieError(Fault(f"{path}:{line}", f"Not valid TOML: {cause}. {fix}")) from error
    except (ValueError, RecursionError) as error:
        raise ObieError(Fault(str(path), "Holds a number that is too long, or lists that nest too deeply.")) from error
    if problems := {name: problem for name, value in given.items() if (problem := _problem(name, value))}:
        places = _first_lines(lines)
        raise ObieError(
            *(Fault(f"{path}:{places[name]}", problems[name]) for name in sorted(problems, key=places.__getitem__))
        )
    return {name: given.get(name, setting.default) for name, setting in SETTINGS.items()}


def _problem(name: str, value: object) -> str | None:
    table, _, key = name.rpartition(".")
    if setting := SETTINGS.get(name):
        return None if setting.allows(value) else f"`{key}` is {setting.expected}, as in `{key} = {setting.example}`."
    if name in _TABLES:
        return f"`{name}` is a table: write `[{name}]`, with its settings on the lines below."
    if _SECRET.search(key):
        return f"No key or password belongs in this file. Delete the line. An LLM's key goes in ${KEY_VARIABLE}."
    if homes := [other.rpartition(".")[0] for other in SETTINGS if other.rpartition(".")[2] == key]:
        return f"`{key}` belongs {' or '.join(f'under `[{h}]`' if h else 'above the first table' for h in homes)}."
    siblings = [other for other in (*SETTINGS, *_TABLES) if other.rpartition(".")[0] == table]
    return f'Unknown setting "{name}".{did_you_mean(key, (other.rpartition(".")[2] for other in siblings))}'


def _parsed(lines: list[str]) -> dict[str, Any]:
    def flattened(table: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
        for name, value in table.items():
            if name in _TABLES and isinstance(value, dict):
                yield from ((f"{name}.{key}", inner) for key, inner in value.items())
            else:
                yield name, value

    return dict(flattened(tomllib.loads("\n".join(lines))))


def _first_lines(lines: list[str]) -> dict[str, int]:
    """tomllib keeps no places, so each statement is read again by itself, under the heading of its table."""
    places: dict[str, int] = {}
    start, heading = 0, ""
    for end, line in enumerate(lines, 1):
        is_heading = lines[start].lstrip().startswith("[")
        if end == start + 1 or any(closing in line for closing in ("]", "}", '"""', "'''")):
            with suppress(tomllib.TOMLDecodeError):
                for name in _parsed([line] if is_heading else [heading, *lines[start:end]]):
                    places.setdefault(name, start + 1)
                start, heading = end, line if is_heading else heading
    return places

"""URLs, e-mail addresses, IP addresses, telephone numbers and street addresses, with their plain values.

Every repetition in these patterns is bounded, or is possessive and can start only once in a run of its characters, so
time is linear in the text.
"""

from __future__ import annotations

import ipaddress
import re
from collections.abc import Iterator
from dataclasses import dataclass

from obie.language.parse import Parse
from obie.language.postal import street_addresses

_DOT = r"(?:\.|\[\.\]|\(\.\)|\{\.\}| ?\[dot\] ?| ?\(dot\) ?)"
_AT = r"(?:@|\[@\]|\(@\)| ?\[at\] ?| ?\(at\) ?| ?\{at\} ?)"
_COLON = r"(?::|\[:\])"
_LABEL = r"[^\W_][\w-]{0,62}+"
_HOST = rf"(?:{_LABEL}{_DOT}){{1,12}}(?P<top>[^\W\d_]{{2,24}}+)(?![\w@])"
_PATH = r"[^\s<>\"“”]*+"
_EMAIL = re.compile(rf"(?<![\w.%+-])[\w%+-]{{1,64}}+(?:(?:{_DOT}|')[\w%+-]{{1,64}}+){{0,8}}{_AT}{_HOST}", re.I)
_URL = re.compile(rf"\b(?:h(?:tt|xx|\*\*)ps?|s?f[tx]ps?)(?:{_COLON}//|\[://\])(?=[\w\[]){_PATH}", re.I)
_BARE_URL = re.compile(rf"(?<![\w.@/\\-]){_HOST}(?:(?::\d{{1,5}})?/{_PATH}|:\d{{1,5}}\b)?", re.I)
_IP = re.compile(
    rf"(?<![\w.:])(?:\d{{1,3}}(?:{_DOT}\d{{1,3}}){{3}}(?!\.?\w)|(?:[\da-f]{{0,4}}:){{2,7}}[\da-f]{{1,4}}(?![\w:]))",
    re.I,
)
_PHONE = re.compile(
    r"(?<![\w+$£€./-])(?:\+ ?|\((?=\+?\d{1,5}\))\+?)?"
    r"\d{1,15}+(?:(?:[ .\xa0-]| ?\(|\)[ -]?)\d{1,12}+){0,6}(?![\w/]|[.,-]\d)"
)
_PHONE_CUE = re.compile(
    r"(?:[☎☏]|\b(?:tel|(?:tele)?phone|call|fax|mobile|cell|dial|hotline|helpline|whatsapp|ph)\b)[^\d\n]{0,25}\Z", re.I
)
_AMERICAN_PHONE = re.compile(r"(?:1[ .-])?(?:\([2-9]\d\d\)[ -]?\d{3}[ .-]|[2-9]\d\d([.-])\d{3}\1)\d{4}")
_VERSION_CUE = re.compile(
    r"(?:\b(?:versions?|v\.?|build|release|section|firmware|up(?:grad|dat)\w+ to)|\s\d+\.\d+\.\d+,? \w+) ?\Z", re.I
)
# Without a scheme or "www", only endings that are seldom words or file extensions make a name a site's.
_COMMON_TOPS = frozenset(
    {"com", "org", "net", "edu", "gov", "mil", "int", "info", "biz", "io", "co", "eu", "uk", "de", "fr", "ru", "cn"}
    | {"jp", "ca", "au", "nz", "br", "nl", "ch", "se", "es", "za", "kr", "ir", "ua", "tv", "ly", "xyz", "onion"}
)
_HINT = re.compile(r"[@]|://|[\[({](?:\.|dot|at)[\])}]|\w\.\w|:[\da-f]{0,4}:", re.I)
_BRACKETS = {")": "(", "]": "[", "}": "{"}
_PLAIN_FORMS = [
    (re.compile(pattern, re.I), plain)
    for pattern, plain in (
        (_DOT, "."),
        (r"\[://\]", "://"),
        (r"\[:\]", ":"),
        (r"^h(?:xx|\*\*)p", "http"),
        ("^fxp", "ftp"),
    )
]


@dataclass(frozen=True, slots=True)
class Address:
    start: int  # offsets into the document's text
    end: int
    kind: str  # url, email, phone, postal or ip
    value: str


def find_addresses(text: str, parse: Parse) -> list[Address]:
    """Those in the stretch of the document's text that was parsed. Of two that overlap, the first is kept."""
    if not len(parse):
        return []
    start, end = parse.starts[0], parse.ends[-1]
    found = [Address(*span, "postal", value) for span, value in street_addresses(text, parse)]
    found += _phones(text, start, end)
    for near in _hinted(text, start, end):
        found += [*_emails(text, *near), *_urls(text, *near), *_ips(text, *near)]
    kept: list[Address] = []
    for address in sorted(found, key=lambda address: (address.start, -address.end)):
        if not kept or address.start >= kept[-1].end:
            kept.append(address)
    return kept


def _hinted(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The runs of words that may hold a network address, with the word on each side for "ops [at] example.org"."""
    first = stop = last = start
    follows_hint = False
    for word in re.compile(r"\S+").finditer(text, start, end):
        is_hint = not word[0].isalpha() and bool(_HINT.search(word[0]))
        if is_hint and last > stop:
            yield first, stop
            first = last
        if is_hint or follows_hint:
            stop = word.end()
        last, follows_hint = word.start(), is_hint
    yield first, stop


def _refanged(written: str) -> str:
    for pattern, plain in _PLAIN_FORMS:
        written = pattern.sub(plain, written)
    return written


def _emails(text: str, start: int, end: int) -> Iterator[Address]:
    for match in _EMAIL.finditer(text, start, end):
        name, _, host = re.sub(_AT, "@", _refanged(match[0]), flags=re.I).rpartition("@")
        yield Address(*match.span(), "email", f"{name}@{host.lower()}")


def _urls(text: str, start: int, end: int) -> Iterator[Address]:
    for match in (*_URL.finditer(text, start, end), *filter(_is_site, _BARE_URL.finditer(text, start, end))):
        written = _trimmed(match[0])
        yield Address(match.start(), match.start() + len(written), "url", _refanged(written))


def _is_site(match: re.Match[str]) -> bool:
    host = match.string[match.start() : match.end("top")]
    is_common = match["top"] in _COMMON_TOPS or (host.isupper() and match["top"] in ("COM", "ORG", "GOV", "EDU"))
    return is_common or host.lower().startswith("www.") or _refanged(host) != host


def _trimmed(url: str) -> str:
    """Without the sentence's punctuation, or a bracket that the URL did not open and all that follows it."""
    depths = dict.fromkeys(_BRACKETS.values(), 0)
    for bracket in re.finditer(r"[()\[\]{}]", url):
        opening = _BRACKETS.get(bracket[0], bracket[0])
        depths[opening] += 1 if bracket[0] == opening else -1
        if depths[opening] < 0:
            url = url[: bracket.start()]
            break
    return url.rstrip(".,;:!?'’…([{*")


def _ips(text: str, start: int, end: int) -> Iterator[Address]:
    for match in _IP.finditer(text, start, end):
        try:
            address = ipaddress.ip_address(_refanged(match[0]))
        except ValueError:
            continue
        if any(map(str.isdigit, match[0])) and not _is_after(_VERSION_CUE, match):
            yield Address(*match.span(), "ip", str(address))


def _is_after(cue: re.Pattern[str], match: re.Match[str]) -> bool:
    return bool(cue.search(match.string, max(match.start() - 40, 0), match.start()))


def _phones(text: str, start: int, end: int) -> Iterator[Address]:
    """A number with no country code keeps its digits alone, since its country cannot be told."""
    for match in _PHONE.finditer(text, start, end):
        if len(match[0]) < 7:
            continue
        if "+" in match[0]:
            yield from _international(match)
            continue
        american = _AMERICAN_PHONE.match(match[0])
        written = american[0] if american else _trimmed(match[0])
        digits = re.sub(r"\D", "", written)
        is_british = re.fullmatch(r"\(?0[1-9]\d{1,3}\)? \d{3,4} ?\d{3,4}", written) and len(digits) == 11
        is_dates = re.fullmatch(r"[12]\d{3}(?:-[12]\d{3}|-\d\d-\d\d.*)|\d\d?[.-]\d\d?[.-]\d{4}|\d+\.\d+", written)
        if american or is_british or (7 <= len(digits) <= 15 and not is_dates and _is_after(_PHONE_CUE, match)):
            yield Address(match.start(), match.start() + len(written), "phone", digits)


def _international(match: re.Match[str]) -> Iterator[Address]:
    import phonenumbers

    for leniency in (phonenumbers.Leniency.VALID, phonenumbers.Leniency.POSSIBLE):
        for found in phonenumbers.PhoneNumberMatcher(match[0], None, leniency=leniency):
            value = phonenumbers.format_number(found.number, phonenumbers.PhoneNumberFormat.E164)
            yield Address(match.start() + found.start, match.start() + found.end, "phone", value)
            return

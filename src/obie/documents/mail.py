"""E-mail: headers as metadata, attachments as documents of their own, and who wrote which lines."""

from __future__ import annotations

import mimetypes
import re
from collections.abc import Iterator
from dataclasses import replace
from email import message_from_bytes, policy
from email.headerregistry import HeaderRegistry, UnstructuredHeader
from email.message import EmailMessage
from email.utils import parseaddr

from obie.documents.sources import Found, Source, short_digest
from obie.documents.web import fragment_blocks
from obie.documents.zones import QUOTED, SIGNATURE, TITLE, Block, assemble, written
from obie.textfiles import decode

_HEADERS = ("from", "to", "cc", "subject", "message-id", "in-reply-to")
# The library's parser of a Message-ID raises IndexError on one such as "<>".
_READERS = HeaderRegistry()
_READERS.map_to_type("message-id", UnstructuredHeader)  # type: ignore[arg-type]
_POLICY = policy.default.clone(header_factory=_READERS)
_ENVELOPE = re.compile(rb"^From \S+ .*\d\d:\d\d.*\r?\n(?=[!-9;-~]+:)", re.MULTILINE)
_QUOTE = re.compile(r" ?(?:> ?)+")
_EARLIER = re.compile(r"-+ ?(?:Original|Forwarded) message ?-+|Begin forwarded message:", re.IGNORECASE)
_CLOSING = re.compile(
    r"(?:(?:best|kind|warm|many|yours) )?(?:regards|wishes|thanks|sincerely|faithfully|cheers|best)[,.!]?",
    re.IGNORECASE,
)
_SIGNATURE_LINES, _SIGNATURE_WORDS = 8, 9
_NO_TEXT = ("image/", "audio/", "video/", "application/pgp-signature", "application/pkcs7-signature", "text/x-vcard")


def messages(source: Source) -> Iterator[Source]:
    """Those of an mbox file, each named by its Message-ID, so that it keeps its id when others come and go."""
    pieces = [piece for piece in _ENVELOPE.split(source.content) if piece.strip()]
    for number, piece in enumerate(pieces, 1):
        head = re.split(rb"\r?\n\r?\n", piece, maxsplit=1)[0]
        named = re.search(rb"(?im)^message-id:\s*(\S+)", head)
        part = f"{source.part}#{short_digest(named[1] if named else piece.strip())}"
        content = re.sub(rb"(?m)^>(>*From )", rb"\1", piece)
        yield replace(source, content=content, name=".eml", place=f"{source.place}, message {number}", part=part)


def read_message(source: Source) -> Iterator[Found | Source]:
    content = source.content.removeprefix(b"\xef\xbb\xbf").lstrip()
    message = message_from_bytes(content, EmailMessage, policy=_POLICY)
    headers = {name: " ".join(str(message.get(name, "")).split()) for name in _HEADERS}
    if not any(headers.values()):
        raise source.refusal("Is not an e-mail: it has no From, To or Subject header.")
    sent = getattr(message.get("date"), "datetime", None)
    date = sent.isoformat() if sent else None
    lines: list[Block] = []
    names = []
    for part in _leaves(source, message):
        kind, name = part.get_content_type(), written(part.get_filename() or "")
        if kind in ("text/plain", "text/html") and not name and not part.is_attachment():
            lines += _body(source, part)
        elif name or not kind.startswith(_NO_TEXT):
            names.append(name := name or f"attachment{mimetypes.guess_extension(kind) or ''}")
            if not kind.startswith(_NO_TEXT) and not (mimetypes.guess_type(name)[0] or "").startswith(_NO_TEXT):
                inner = source.inner(name, _content(part), date)
                yield replace(inner, name=".eml") if kind == "message/rfc822" else inner
    sender = _person(headers["from"])
    blocks = [Block(headers["subject"], (TITLE,)), *_attributed(lines, sender)]
    document = assemble(blocks, {**headers, "attachments": names}, date=date)
    if document.text or not names:
        yield source.found(document)


def _leaves(source: Source, part: EmailMessage) -> Iterator[EmailMessage]:
    kind = part.get_content_type()
    if kind == "multipart/encrypted" or kind.endswith("pkcs7-mime"):
        raise source.refusal("Is encrypted or sealed. Save it from your mail program as plain e-mail.")
    if part.get_content_maintype() != "multipart":
        yield part
        return
    if not part.is_multipart():
        raise source.refusal("Is damaged: the boundary between its parts is missing.")
    inner = [leaf for leaf in part.iter_parts() if isinstance(leaf, EmailMessage)]
    if kind == "multipart/alternative" and inner:
        plain = [leaf for leaf in inner if leaf.get_content_type() == "text/plain" and _content(leaf).strip()]
        # A last alternative that is itself mixed holds the attachments, as Apple Mail sends them.
        inner = plain[:1] if plain and inner[-1].get_content_type() != "multipart/mixed" else inner[-1:]
    for leaf in inner:
        yield from _leaves(source, leaf)


def _content(part: EmailMessage) -> bytes:
    if part.is_multipart():
        return b"\n".join(inner.as_bytes() for inner in part.get_payload() if isinstance(inner, EmailMessage))
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""


def _body(source: Source, part: EmailMessage) -> Iterator[Block]:
    """A block for each line."""
    try:
        text = _content(part).decode(part.get_content_charset("ascii").replace("iso-8859-1", "cp1252"))
    except (LookupError, ValueError):  # Mail programs often name the wrong character set, or none.
        text = decode(_content(part), source.place)
    if part.get_content_subtype() == "html":
        for block in fragment_blocks(source, text):
            yield from _lines(block.text, block)
    else:
        yield from _lines(text, Block(""))


def _lines(text: str, block: Block) -> Iterator[Block]:
    """Quotation marks at the start of lines are taken off, so that a quoted sentence reads as one."""
    runs_on, was_quoted = False, False
    for line in text.splitlines():
        quote = _QUOTE.match(line)
        if line := line[quote.end() if quote else 0 :].strip():
            before = "\n" if runs_on and was_quoted == bool(quote) else "\n\n"
            yield Block(line, (*block.marks, QUOTED) if quote else block.marks, before)
        runs_on, was_quoted = bool(line), bool(quote)


def _attributed(lines: list[Block], sender: str) -> Iterator[Block]:
    """Marks the sender's own lines, her signature, and what she quotes."""
    earlier = next((at for at in range(len(lines)) if _opens_earlier(lines, at)), len(lines))
    is_quoted = [at >= earlier or QUOTED in line.marks for at, line in enumerate(lines)]
    for at in range(len(lines) - 1, 0, -1):  # "On Monday, Ann wrote:" belongs to what it introduces.
        is_lead = lines[at - 1].text.endswith(("wrote:", "writes:")) or (
            lines[at].before == "\n" and lines[at].text.endswith("wrote:") and lines[at - 1].text.startswith("On ")
        )
        is_quoted[at - 1] |= is_quoted[at] and is_lead
    signed = _signature([at for at in range(len(lines)) if not is_quoted[at]], lines)
    for at, line in enumerate(lines):
        marks = [*line.marks, *[SIGNATURE] * (at in signed)]
        marks += [QUOTED] if is_quoted[at] else [("speech", sender)] if sender else []
        is_edge = at and (is_quoted[at] != is_quoted[at - 1] or at in signed)
        yield Block(line.text, tuple(marks), "\n\n" if is_edge else line.before)


def _opens_earlier(lines: list[Block], at: int) -> bool:
    """Outlook quotes a message by its headers, with no mark on its lines."""
    following = (line.text for line in lines[at + 1 : at + 4])
    has_headers = lines[at].text.startswith("From:") and any(text.startswith(("Sent:", "Date:")) for text in following)
    return QUOTED not in lines[at].marks and (has_headers or bool(_EARLIER.fullmatch(lines[at].text)))


def _signature(own: list[int], lines: list[Block]) -> set[int]:
    """From the usual "-- ", or from a closing that only a few short lines follow."""
    for place, at in enumerate(own):
        text, is_late = lines[at].text, len(own) - place <= _SIGNATURE_LINES
        if text == "--" and len(own) - place <= 3 * _SIGNATURE_LINES:
            return set(own[place:])
        closes = place and is_late and (_CLOSING.fullmatch(text) or text.startswith("Sent from my "))
        if closes and all(len(lines[later].text.split()) <= _SIGNATURE_WORDS for later in own[place:]):
            return set(own[place:])
    return set()


def _person(header: str) -> str:
    name, address = parseaddr(written(header))
    if turned := re.fullmatch(r"([^\s,]+), ([^\s,.]+(?: \w\.?)?)", name):  # "Reyes, Ana"
        return name if turned[2] in ("Inc", "Ltd", "LLC", "Jr", "PhD", "MD") else f"{turned[2]} {turned[1]}"
    return name or address

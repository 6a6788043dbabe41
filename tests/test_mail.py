import mailbox
from email.message import EmailMessage

import pytest
from files import only, pdf, read, refusal, saved, zones


def message(body, subject="Fire", **options):
    mail = EmailMessage()
    mail["From"], mail["To"], mail["Subject"] = '"Reyes, Anaïs" <ana@example.org>', "sam@example.org", subject
    mail["Date"], mail["Message-ID"] = "Thu, 14 Mar 2024 09:00:00 +0100", f"<{subject}@example.org>"
    mail.set_content(body, **options)
    return mail


@pytest.mark.parametrize("options", [{}, {"charset": "iso-8859-1", "cte": "quoted-printable"}, {"cte": "base64"}])
def test_headers_are_metadata_and_the_sender_speaks(tmp_path, options):
    document = only(tmp_path, "a.eml", bytes(message("I saw the café burn.", **options)))
    assert (document.text, document.date) == ("Fire\n\nI saw the café burn.", "2024-03-14T09:00:00+01:00")
    assert document.metadata["to"] == "sam@example.org"
    assert [(z.start, z.name) for z in document.zones if z.kind == "speech"] == [(6, "Anaïs Reyes")]


@pytest.mark.parametrize(
    ("body", "subtype", "quoted"),
    [
        ("I agree.\n\n-- \nAna\n\nOn Monday, Sam wrote:\n> I left\n> early.", "plain", "wrote:\n\nI left\nearly."),
        ("I agree.\n\nRegards,\nAna\n\nFrom: Sam\nSent: Monday\n\nI left.", "plain", "Monday\n\nI left."),
        (
            "<p>I agree.</p><p>Thanks,<br>Ana</p><div>Sam wrote:</div><blockquote>I left.</blockquote>",
            "html",
            "I left.",
        ),
    ],
)
def test_quoted_replies_and_signatures_are_zones(tmp_path, body, subtype, quoted):
    document = only(tmp_path, "a.eml", bytes(message(body, subtype=subtype)))
    [reply], [signature], [speech] = (zones(document, kind) for kind in ("quoted", "signature", "speech"))
    assert reply.endswith(quoted)
    assert "Sam" in reply
    assert signature.endswith("Ana")
    assert speech == f"I agree.\n\n{signature}"


def test_attachments_are_documents_and_pictures_are_only_listed(tmp_path, monkeypatch):
    mail = message("See these.")
    mail.add_attachment(pdf([(50, 99, "A dam broke.")]), "application", "octet-stream", filename="dam.pdf")
    mail.add_attachment(b"\x89PNG", "image", "png", filename="logo.png")
    mail.add_attachment(message("It spread.", "Earlier"))
    mail.add_attachment(bytes(range(256)), "application", "octet-stream", filename="tool.exe")
    monkeypatch.chdir(tmp_path)
    documents, [fault] = read(saved(tmp_path, "a.eml", bytes(mail)))
    assert {document.id: document.text for document in documents} == {
        "a.eml": "Fire\n\nSee these.",
        "a.eml!dam.pdf": "A dam broke.",
        "a.eml!attachment.eml": "Earlier\n\nIt spread.",
    }
    assert "logo.png" in documents[-1].metadata["attachments"]
    assert "a.eml!tool.exe: Is not a text file" in fault


def test_a_mailboxs_messages_keep_their_ids(incidents, tmp_path):
    box = mailbox.mbox(tmp_path / "Inbox")
    keys = [box.add(message(f"It burned.\nFrom there it spread to {name}.", name)) for name in ("Leeds", "York")]
    box.flush()
    assert incidents.add(tmp_path / "Inbox") == {"added": 2}
    assert "\nFrom there" in read(tmp_path / "Inbox")[0][0].text
    box.remove(keys[0])
    box.close()
    assert incidents.add(tmp_path / "Inbox") == {"unchanged": 1, "removed": 1}


def test_encrypted_mail_is_named(tmp_path):
    mail = message(b"0", maintype="application", subtype="pkcs7-mime")
    assert "Is encrypted" in refusal(tmp_path, "a.eml", bytes(mail))


def test_a_broken_message_id_does_not_cost_the_message(tmp_path):
    document = only(tmp_path, "a.eml", "From: ana@example.org\nMessage-ID: <>\n\nIt rained.")
    assert (document.text, document.metadata["message-id"]) == ("It rained.", "<>")

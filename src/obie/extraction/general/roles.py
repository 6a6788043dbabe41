"""Nouns that say what someone or something is to another."""

from __future__ import annotations


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


POSITIONS = _words("""
    administrator admiral adviser advisor aide ambassador analyst anchor archbishop architect assistant attorney
    bishop boss captain cardinal ceo cfo chair chairman chairperson chairwoman chancellor chief cio clerk coach
    cofounder colonel columnist commander commissioner congressman congresswoman consultant coo coordinator
    correspondent councillor councilman counsel cto curator dean delegate deputy detective developer diplomat director
    doctor economist editor emperor employee engineer envoy executive fellow founder general gov governor head
    inspector instructor investigator journalist judge justice king lawmaker lawyer leader lecturer legislator
    lieutenant manager mayor member minister mp nurse officer official organiser organizer owner partner pastor
    physician pilot player premier president priest prince principal producer prof professor prosecutor provost
    publisher queen rep reporter representative researcher scientist secretary sen senator sergeant sgt sheriff
    speaker specialist spokesman spokesperson spokeswoman staffer strategist superintendent supervisor surgeon teacher
    technician treasurer trustee
""")
SPEAKING_FOR = _words(
    "ceo chair chairman chairwoman chief director executive president spokesman spokesperson spokeswoman"
)
KIN = {
    **dict.fromkeys(_words("wife husband spouse widow widower"), "spouse"),
    **dict.fromkeys(_words("father mother parent"), "parent"),
    **dict.fromkeys(_words("son daughter child"), "child"),
    **dict.fromkeys(_words("brother sister sibling"), "sibling"),
    **dict.fromkeys(
        _words("""uncle aunt nephew niece cousin grandfather grandmother grandson granddaughter stepfather
        stepmother stepson stepdaughter relative"""),
        "relative",
    ),
}
PARTS = _words("affiliate arm branch division offshoot subsidiary unit wing")
SETTLEMENTS = _words(
    "borough capital city county district island municipality port province region suburb town village"
)

WORKING = {
    **dict.fromkeys(_words("chair cofound direct found head join lead manage run"), ("object",)),
    "work": ("for", "at"),
    "play": ("for",),
    "teach": ("at",),
    "serve": ("on",),
    **dict.fromkeys(_words("resign retire"), ("from",)),
    "belong": ("to",),
}
"""Verbs whose subject works for an organisation, with that organisation's place in the clause."""
HIRING = _words("appoint employ hire")
NAMING = _words("appoint become elect name serve work")  # "She was named [chair]", "She serves as [chair]"

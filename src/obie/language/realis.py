"""Whether the text says that something happened: its negation, modality and tense."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

from obie.language.clauses import SUPPORT_VERBS, dependents
from obie.language.derivation import verb_behind
from obie.language.parse import Parse

MODALITIES = ("actual", "hypothetical", "attempted", "generic")
TENSES = ("past", "present", "future")
_DENYING = frozenset({"deny", "refuse", "decline", "prevent", "avert", "avoid", "cancel", "call off", "rule out"})
_TRYING = frozenset({"try", "attempt", "fail", "foil", "thwart", "unsuccessful", "abortive", "abandon", "bid"})
_IMAGINING = frozenset(
    {"aim", "ask", "consider", "demand", "expect", "fear", "hope", "intend", "likely", "offer", "plan", "possible"}
    | {"possibility", "potential", "prepare", "promise", "propose", "risk", "rumor", "rumour", "seek", "threat"}
    | {"threaten", "urge", "vow", "want", "warn", "imminent", "future", "speculation", "talk", "about", "due"}
)
_CUES = {
    **dict.fromkeys(_DENYING, "negated"),
    **dict.fromkeys(_TRYING, "attempted"),
    **dict.fromkeys(_IMAGINING, "hypothetical"),
}
_NEGATORS = ("no", "neither", "nobody", "nothing", "none")
_CONDITIONS = ("if", "unless", "whether")
_HABITS = ("often", "usually", "typically", "generally", "sometimes", "commonly", "frequently")
_FARTHEST = 6


@dataclass(frozen=True, slots=True)
class Stance:
    negated: bool
    modality: str
    tense: str | None

    @property
    def realis(self) -> str:
        return "negated" if self.negated else self.modality


def stance_of(parse: Parse, token: int) -> Stance:
    """Reads the word's own marks, then those of each word above it whose scope it is in."""
    cues: list[str] = []
    tense = None
    for _ in range(_FARTHEST):
        cues += [*_own_cues(parse, token), *["hypothetical"] * _is_asked(parse, token)]
        tense = tense or _tense(parse, token)
        cue, above = _scope(parse, token)
        if cue == "negated" and above is not None and "negated" in _own_cues(parse, above):
            break  # "They did not deny the attack."
        cues += [cue] if cue else []
        if above is None:
            break
        token = above
    modality = next((cue for cue in ("hypothetical", "attempted", "generic") if cue in cues), "actual")
    return Stance("negated" in cues, modality, tense)


def is_denied(parse: Parse, noun: int) -> bool:
    """ "No fever, cough or rash", and "without pain"."""
    while True:
        governor = parse.heads[noun]
        if parse.lowers[noun] in _NEGATORS or any(
            parse.lowers[c] in _NEGATORS for c in parse.children[noun] if c < noun
        ):
            return True
        if parse.deps[noun] == "pobj":
            return parse.lowers[governor] == "without"
        is_continued = parse.deps[noun] in ("conj", "appos", "compound") and governor != noun
        if not is_continued or dependents(parse, noun, "det") or "but" in parse.lowers[governor:noun]:
            return False
        noun = governor


def _own_cues(parse: Parse, token: int) -> list[str]:
    if parse.pos[token] not in ("VERB", "AUX"):
        marks = [_cue(parse, modifier) for modifier in dependents(parse, token, "amod", "compound")]
        is_negated = is_denied(parse, token) or dependents(parse, token, "neg")
        return [*filter(None, marks), *["negated"] * bool(is_negated)]
    cues = []
    for child in parse.children[token]:
        word, dep = parse.lowers[child], parse.deps[child]
        is_negation = dep == "neg" and parse.lowers[child + 1 : child + 2] not in (["only"], ["just"])
        is_negation = is_negation or (dep == "advmod" and _is_near_miss(parse, child))
        if is_negation or (dep in ("nsubj", "nsubjpass", "dobj", "attr") and is_denied(parse, child)):
            cues.append("negated")
        elif (dep == "aux" and parse.tags[child] == "MD") or (dep == "mark" and word in _CONDITIONS):
            cues.append("hypothetical")
        elif dep == "advmod" and word in _HABITS and _tense(parse, token) == "present":
            cues.append("generic")
    return cues


def _scope(parse: Parse, token: int) -> tuple[str | None, int | None]:
    """What the word above says of this one, and that word if its own marks reach down here too."""
    dep, governor = parse.deps[token], parse.heads[token]
    is_verb = parse.pos[token] in ("VERB", "AUX")
    if governor == token:
        return None, None
    if dep == "conj":
        is_own_clause = is_verb and (dependents(parse, token, "nsubj", "nsubjpass", "aux") or _is_finite(parse, token))
        return None, None if is_own_clause or "but" in parse.lowers[governor:token] else governor
    if dep in ("pobj", "pcomp"):  # "the threat of a strike", "prevented them from striking"
        preposition, governor = parse.lowers[governor], parse.heads[governor]
        if preposition == "without":
            return "negated", None
        cue = _cue(parse, governor) if preposition in ("of", "from", "about", "for", "on") else None
        return cue, governor if cue or parse.lemmas[governor] == "go" else None
    if dep == "compound":  # "a takeover bid"
        return _cue(parse, governor), None
    if dep == "ccomp":  # A report keeps what it reports: "police did not say who fired".
        if _says_untrue(parse, governor):
            return "negated", None
        cue = _cue(parse, governor) if parse.lemmas[governor] != "warn" else None
        return cue, governor if cue else None
    if dep in ("xcomp", "acl") and is_verb:
        cue = _cue(parse, governor)
        return cue, governor if cue or dep == "xcomp" else None
    is_new = any(parse.lowers[det] in ("a", "an") for det in dependents(parse, token, "det"))
    if dep == "nsubj" and is_new and parse.deps[governor] == "ccomp":  # "They denied that [a fire] destroyed it."
        return _scope(parse, governor)
    if dep in ("dobj", "nsubjpass", "nsubj", "attr") and not is_verb:
        cue = _cue(parse, governor) if dep != "nsubj" or parse.lemmas[governor] == "fail" else None
        is_support = parse.lemmas[governor] in SUPPORT_VERBS or bool(dependents(parse, governor, "expl"))
        return cue, governor if cue or is_support else None
    return None, governor if dep in ("acomp", "oprd") else None


def _is_asked(parse: Parse, token: int) -> bool:
    """ "Why did it sink?" takes the sinking for granted, and "Did it sink?" does not."""
    first, stop = parse.sentences[parse.sentence_of(token)]
    # In "Is Ann the chair?" the parser sees an apposition.
    is_main = parse.heads[token] == token or (parse.deps[token] == "appos" and parse.lemmas[first] == "be")
    is_question = is_main and "?" in parse.words[max(stop - 2, first) : stop]
    return is_question and not any(tag.startswith("W") for tag in parse.tags[first : first + 2])


def _is_near_miss(parse: Parse, adverb: int) -> bool:
    """ "It nearly sank" and "it no longer floats"."""
    return parse.lowers[adverb] in ("nearly", "almost") or parse.lowers[adverb - 1 : adverb + 1] == ["no", "longer"]


def _says_untrue(parse: Parse, word: int) -> bool:
    verb = parse.heads[word] if parse.deps[word] == "acomp" else word
    verdicts = {parse.lowers[adjective] for adjective in dependents(parse, verb, "acomp")}
    return not verdicts.isdisjoint(("true", "correct") if dependents(parse, verb, "neg") else ("false", "untrue"))


def _cue(parse: Parse, token: int) -> str | None:
    lemma = parse.lemmas[token]
    phrasal = [f"{lemma} {parse.lowers[particle]}" for particle in dependents(parse, token, "prt")]
    return next((_CUES[form] for form in phrasal if form in _CUES), None) or _cue_of(lemma)


@lru_cache(maxsize=1 << 14)
def _cue_of(lemma: str) -> str | None:
    forms = [lemma, verb_behind(lemma), lemma.removesuffix("ed"), lemma.removesuffix("d")]
    return next((_CUES[form] for form in forms if form in _CUES), None)


def _is_finite(parse: Parse, verb: int) -> bool:
    return parse.tags[verb] in ("VBD", "VBZ", "VBP")


def _tense(parse: Parse, token: int) -> str | None:
    auxiliaries = dependents(parse, token, "aux", "auxpass")
    if any(parse.lemmas[auxiliary] in ("will", "shall", "'ll") for auxiliary in auxiliaries):
        return "future"
    tags = [parse.tags[word] for word in (*auxiliaries, token)]
    if "VBD" in tags or any(parse.lemmas[auxiliary] == "have" for auxiliary in auxiliaries):
        return "past"
    return "present" if "VBZ" in tags or "VBP" in tags else None

"""Reduces a document's entities to what can be compared with other documents'."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache

from obie.annotations import Annotations, Entity, Mention
from obie.collection.forms import DESCRIPTION, NAME, Context, Form, Portrait, Words, code, day_of, label
from obie.domain.aliases import Aliases
from obie.extraction.entities import is_headline, part_named
from obie.extraction.general.roles import POSITIONS
from obie.extraction.variants import acronym_of, is_given_name, name_words
from obie.language.dictionary import rank_of
from obie.ontology import Ontology
from obie.ontology.vocabularies import AMOUNT_KINDS

_SORTS = ("person", "organisation", "place")
_MOST_NAMES, _MOST_WORDS, _MOST_ALIASES = 20, 15, 5
_RAREST = 50_000
_COMMONEST = 1000  # Words of a better rank say little of their context.
_DETERMINED = re.compile(r"(?i)\b(an?|the|this|that|these|those|his|her|its|their)( [a-z-]+ing| [a-z-]+ed)? $")
_TITLED = re.compile(r"\b(Mr|Mrs|Ms|Miss|Dr|Prof|Sir|Sgt|Capt|Officer|Judge)\.? $")


class Entities:
    def __init__(self, found: Annotations, ontology: Ontology, aliases: Aliases) -> None:
        self.found, self.ontology, self.aliases = found, ontology, aliases
        self.numbers = {m.span: n for n, entity in enumerate(found.entities) for m in entity.mentions}
        self._times = {time.span.end for time in found.times}
        self.names = {n: words for n, entity in enumerate(found.entities) if (words := self._name(entity))}
        self._sorted = {(words, self._sort(found.entities[number])) for number, words in self.names.items()}
        self._by_ending: dict[str, list[Words]] = defaultdict(list)
        for words, _ in sorted(self._sorted):
            self._by_ending[words[-1]].append(words)
        self._ties, self._traits = defaultdict[int, set[str]](set), defaultdict[int, dict[str, str]](dict)
        self._read_relations()

    @property
    def context(self) -> Context:
        """The names that the document speaks of most."""
        most = sorted(self.names, key=lambda number: -len(self.found.entities[number].mentions))[:_MOST_NAMES]
        return frozenset(f"@{telling_word(self.names[number])}" for number in most)

    def portraits(self) -> Iterator[Portrait]:
        for number, entity in enumerate(self.found.entities):
            spoken = [mention for mention in entity.mentions if not mention.is_pronoun]
            if not spoken or self.ontology.kinds(entity.type or "").intersection(AMOUNT_KINDS):
                continue
            words = content_words(" ".join(dict.fromkeys(m.evidence.sentence.text for m in spoken[:3])))
            context = frozenset([*dict.fromkeys(words)][:_MOST_WORDS]) | self._ties[number]
            if number in self.names:
                form = self._form(number, spoken)
                labels = tuple(label(*name) for name in (form.words, *form.aliases))
                name = self._best_name(entity)
                yield Portrait(NAME, labels, form, _handles(form), context, number, name, entity.type, entity.place)
            elif own := name_words([entity.name]):
                heads = Counter(word for mention in spoken for word in name_words([mention.span.text])[-1:])
                form = Form(own, self._sort(entity), aliases=tuple((head,) for head, _ in heads.most_common(3)))
                yield Portrait(
                    DESCRIPTION, (label(*own),), form, frozenset(), context, number, entity.name, entity.type
                )

    def _best_name(self, entity: Entity) -> str:
        """A place has the gazetteer's, unless only a part of it is spoken of. "Acme President" means Acme."""
        if entity.place and entity.place.iri and not _is_part(entity):
            return entity.place.name
        *rest, last = entity.name.split() or [""]
        is_titled = len(rest) > 1 and last.lower() in POSITIONS and self._sort(entity) == "organisation"
        return " ".join(rest) if is_titled else entity.name

    def _name(self, entity: Entity) -> Words:
        """None for a description: "the bridge" is another in each story. A term such as "cocaine" is as a name."""
        first, kinds = entity.mentions[0], self.ontology.kinds(entity.type or "")
        if entity.type and self.ontology.is_value(entity.type):
            return ("".join(first.value.split()),) if isinstance(first.value, str) else ()
        words = name_words([self._best_name(entity)])
        own = [m for m in entity.mentions if " ".join(m.span.text.split()) == entity.name and not m.is_pronoun]
        if not words or entity.link or entity.place:
            return words
        if not own or own[0].span.end in self._times or own[0].value:
            return ()
        if not entity.type and (words[-1] in POSITIONS or (len(words) == 1 and is_usually_lower(words[0]))):
            return ()  # "the Surgeon General", "the Navy"
        term = self.ontology.classes.get(entity.type or "")
        if term and "named" in kinds and entity.name.lower() in (term.label.lower(), *term.synonyms):
            return ()  # Each country has its Senate.
        is_shouted = own[0].evidence.sentence.text.isupper() and "organisation" not in kinds
        if "named" in kinds or (
            any(map(_is_capitalised, own)) and not (is_shouted and all(map(is_usually_lower, words)))
        ):
            return words
        is_term = entity.type and kinds.isdisjoint(_SORTS) and not words[-1].endswith("s")
        return words if is_term and 2 * sum(self._follows(_DETERMINED, m) for m in own) <= len(own) else ()

    def _form(self, number: int, spoken: list[Mention]) -> Form:
        entity, own = self.found.entities[number], self.names[number]
        words = max((own, *self.aliases.same.get(own, ())), key=lambda name: (len(name), name))
        named = (m for m in spoken if m.type and _is_capitalised(m) and not m.value)
        named = (m for m in named if " " not in m.span.text or not is_headline(m.evidence.sentence.text))
        spelled = {name_words([m.span.text]): " ".join(m.span.text.split()) for m in named}
        aliases = sorted({own, *spelled} - {words, ()})[:_MOST_ALIASES]
        traits, place = self._traits[number], entity.place
        if _is_part(entity):
            aliases = []
        elif identifier := entity.link or (place and place.iri) or (place and place.country):
            traits["link" if entity.link else "place"] = identifier
        # A document that keeps "Acme" and "Acme Cloud" apart speaks of two things.
        sort = self._sort(entity)
        kin = [name for name in self._by_ending[words[-1]][:_MOST_ALIASES] if min(len(name[0]), len(words[0])) > 2]
        near = ((words[0],), (words[-1],), *kin)
        rivals = {name for name in near if (name, sort) in self._sorted} - {words, *aliases}
        rivals |= {other for pair in self.aliases.different if own in pair for other in pair - {own}}
        is_common = len(words) == 1 and sort == "person"
        is_common = is_common and (is_given_name(words[0]) or any(self._follows(_TITLED, m) for m in spoken))
        known = tuple(sorted(traits.items())), tuple(aliases), tuple(sorted(rivals))
        return Form(words, sort, *known, is_common, tuple(spelled[alias] for alias in aliases if alias in spelled))

    def _sort(self, entity: Entity) -> str:
        if entity.type not in self.ontology.classes:
            return ""
        kinds = self.ontology.kinds(entity.type)
        return next((sort for sort in _SORTS if sort in kinds), self.ontology.lineage(entity.type)[-1])

    def _follows(self, pattern: re.Pattern[str], mention: Mention) -> bool:
        start, whole = mention.span.start, mention.extent or mention.span
        opening = whole.text.split()[0] + " "
        return bool(pattern.search(self.found.document.text[max(start - 30, 0) : start]) or pattern.match(opening))

    def _read_relations(self) -> None:
        general = {own: name for name, own in self.ontology.general_relations.items()}
        written = day_of(self.found.document.date)
        for relation in (r for r in self.found.relations if r.realis == "actual" and not r.entailed):
            one, other = (self.numbers.get(end.span, -1) for end in (relation.subject, relation.object))
            term, meaning = self.ontology.properties.get(relation.type), general.get(relation.type)
            value, text = relation.object.value, relation.object.span.text
            if one in self.names and other in self.names:
                self._ties[one].add(f"+{telling_word(self.names[other])}")
                self._ties[other].add(f"+{telling_word(self.names[one])}")
            if meaning in ("position", "descriptor"):
                self._ties[one].update(f"+{word}" for word in re.findall(r"[a-z]{4,}", text.lower())[:2])
                self._ties[one] -= {"+born", "+former", "+year"}
            elif meaning == "birthDate" and (born := day_of(value)):
                self._traits[one]["born"] = born[:4]
            elif meaning == "age" and written and text.isdecimal():
                self._traits[one].setdefault("born", str(int(written[:4]) - int(text)))
            elif term and term.functional and term.datatype:
                self._traits[one][term.name] = value if isinstance(value, str) else " ".join(name_words([text]))


def telling_word(name: Words) -> str:
    """The rarest, which its other forms will have too."""
    return max(reversed(name), key=rarity)


@lru_cache(maxsize=1 << 16)
def rarity(word: str) -> int:
    return min(rank_of(form) or _RAREST for form in (word, word.capitalize()))


def content_words(text: str) -> list[str]:
    words = re.findall(r"[^\W\d_]{4,}", text.lower())
    return [word for word in words if (rank_of(word) or _COMMONEST) >= _COMMONEST]


def word_handle(word: str) -> int:
    return code("word", word)


def _handles(form: Form) -> frozenset[int]:
    """Each single word that may stand for the name."""
    short = [alias[0] for alias in form.aliases if len(alias) == 1] if len(form.words) > 1 else []
    return frozenset(map(word_handle, (form.words[0], form.words[-1], *initials(form.words), *short)))


def _is_part(entity: Entity) -> bool:
    return bool(entity.place and part_named(entity))


def _is_capitalised(mention: Mention) -> bool:
    """As a name is: not for opening the sentence, and in its last word, unlike "Somali pirates"."""
    text, sentence = mention.span.text, mention.evidence.sentence
    words = [word for word in text.split() if any(map(str.isalpha, word))]
    if not words or words[-1].islower():
        return bool(mention.type) and not text.islower() and mention.span.start > sentence.start
    is_plain = len(words) == 1 and (mention.span.start == sentence.start or sentence.text.isupper())
    return not (is_plain and is_usually_lower(text.lower()))


def is_usually_lower(word: str) -> bool:
    return (rank_of(word) or _RAREST) < (rank_of(word.capitalize()) or _RAREST)


def initials(name: Words) -> Words:
    return acronym_of(name) or (("".join(word[0] for word in name),) if len(name) == 2 else ())

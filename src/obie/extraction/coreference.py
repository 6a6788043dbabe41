"""Links each phrase of a section to what it repeats: by grammar where that decides, and else by the resolver."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator

from obie.extraction.chains import PLACE, Chains, Key, Traits
from obie.extraction.chart import COREFERENCE, Chart, Proposal
from obie.extraction.entities import CAST, locate
from obie.extraction.general.anaphora import Anaphora
from obie.extraction.general.attributes import telling_values
from obie.extraction.general.descriptions import descriptions
from obie.extraction.general.reading import Options
from obie.extraction.general.referring import Referring
from obie.extraction.listed import link_of
from obie.extraction.variants import name_words
from obie.language.abbreviations import definitions
from obie.language.parse import Tokens
from obie.language.phrases import phrase_of

# A phrase is linked where it is less likely than this to bring in something new.
_NEW, _NEW_PRONOUN = 0.6, 0.72
_WORLD = ("world", "globe", "planet")
_OPENING = 600  # characters
_FAINTEST = 0.1  # of a chain that a likelier one's clash leaves


def resolve_references(chart: Chart, chains: Chains) -> None:
    """Fills in the chains, and tells the chart what each pronoun and description stands for."""
    references = chart.general.references
    phrases = [phrase for phrase, _ in references]
    anchors = [_anchor(chart, phrase) for phrase in phrases]
    keys = [key_of(chart, tokens) for tokens in anchors]
    note_traits(chart, chains)
    for phrase, tokens in zip(phrases, anchors, strict=True):
        chart.extents.setdefault(tokens, phrase.tokens)
    places = [found for _, found in sorted(chart.mentions.items()) if chart.ontology.is_place(found.type)]
    locate(chart.analysis.document, list(map(chart.mention, places)), chains, chart.ontology)
    for phrase, tokens, key in zip(phrases, anchors, keys, strict=True):
        chains.traits(key).absorb(_traits(chart, phrase, tokens))
    for head, trait, value in telling_values(chart):
        chains.traits(key_of(chart, chart.tokens_for(head))).values.add((trait, value))
    for name, description in _given_as_one(chart):
        chains.join(key_of(chart, name), key_of(chart, description), are_aliases=True)
    anaphora, chances = Anaphora(chart, phrases), {}
    for number, (phrase, options) in enumerate(references):
        chains.keep_apart(keys[number], (keys[other] for other in anaphora.contrasted(number)))
        stated = ((other, 0.9) for other in anaphora.stated(number))
        is_open = chart.is_name(anchors[number]) and _is_ambiguous(keys[number], options, keys, chains)
        ranked = () if is_open else _likeliest(options, keys, chains, phrase.is_pronoun)
        implied = ((other, 0.6) for other in anaphora.implied(number))
        for other, chance in (*stated, *ranked, *implied):
            if chains.join(keys[number], keys[other]):
                chances[number] = chance
                break
    _enter(chart, chains, anchors, chances)
    for phrase, tokens in zip(phrases, anchors, strict=True) if chart.ontology.tops("action") else ():
        if _is_of_the_cast(chart, phrase, tokens) and not chart.mention_at(phrase.head):
            chart.referring.setdefault(tokens, Proposal(tokens, None, phrase.chance, CAST))


def _is_of_the_cast(chart: Chart, phrase: Referring, tokens: Tokens) -> bool:
    """A name of no class, or someone or something that the opening is about. Other documents may speak of it too."""
    if phrase.is_pronoun or phrase.form in ("list", "number", "modifier") or phrase.head in chart.general.values:
        return False
    is_early = chart.parse.starts[tokens[0]] < _OPENING
    return phrase.form == "name" or (is_early and phrase.sort in ("person", "organisation", "object"))


def key_of(chart: Chart, tokens: Tokens) -> Key:
    return chart.parse.starts[tokens[0]], chart.parse.ends[tokens[1] - 1]


def note_traits(chart: Chart, chains: Chains) -> None:
    """The class and the name of each typed mention, and that a relation's ends are two things."""
    for tokens, mention in chart.mentions.items():
        if mention.type:
            traits = chains.traits(key_of(chart, tokens))
            traits.types.add(mention.type)
            if link := link_of(chart.listed.get(tokens, ()), mention.type, chart.ontology):
                traits.values.add(("link", link))
            if chart.is_name(tokens):
                traits.names.add(name_words([chart.analysis.span(tokens).text]))
    for name, subject, object_ in chart.relations:
        term = chart.ontology.properties[name]
        if term.functional and chart.is_name(object_):
            value = name_words([chart.analysis.span(object_).text])
            chains.traits(key_of(chart, subject)).values.update((name, word) for word in value)


def _anchor(chart: Chart, phrase: Referring) -> Tokens:
    """The tokens of the mention that stands for a phrase."""
    if phrase.form == "list":
        return phrase.tokens
    tokens = chart.tokens_for(phrase.head)
    is_covered = phrase.tokens[0] <= tokens[0] and tokens[1] <= phrase.tokens[1]
    if is_covered or chart.parse.head_of(tokens) == phrase.head:
        return tokens
    return max(phrase_of(chart.parse, phrase.head)[0], phrase.tokens[0]), phrase.head + 1  # "[World] Cup"


def _traits(chart: Chart, phrase: Referring, tokens: Tokens) -> Traits:
    traits = Traits()
    if phrase.gender:
        traits.values.add(("gender", phrase.gender))
    if phrase.form == "I" and isinstance(phrase.voice, str):
        traits.values.add(("speaker", phrase.voice))
    if phrase.form == "definite" and chart.parse.words[phrase.head] in _WORLD:
        traits.values.add((PLACE, "the world"))  # It is none of its countries.
    if phrase.form in ("he", "she", "I"):
        traits.types.update(chart.ontology.tops("person")[:1])
    if phrase.form != "list" and chart.is_name(tokens):
        traits.names.add(name_words([chart.analysis.span(tokens).text]))
    elif phrase.form != "list" and phrase.head in chart.descriptions:
        traits.types.add(chart.descriptions[phrase.head])
    return traits


def _given_as_one(chart: Chart) -> Iterator[tuple[Tokens, Tokens]]:
    """A name and the description beside it, "Norvane, a carmaker", and a term and its abbreviation."""
    parse = chart.parse
    for noun, holder, word in descriptions(chart):
        name, own, phrase = chart.mention_at(holder), chart.mention_at(noun), chart.general.phrases.get(noun)
        class_ = own.type if own else chart.descriptions.get(noun)
        if name and word == noun and (own or phrase):
            is_alike = chart.ontology.on_one_line(name.type or "", class_) if class_ else False
            if is_alike or (phrase and not class_ and phrase.sort == chart.kind_at(holder)):
                # An apposition is one phrase.
                both = name.tokens, chart.tokens_for(noun)
                whole = max((chart.extents.get(tokens, tokens) for tokens in both), key=lambda run: run[1] - run[0])
                chart.extents.update((tokens, whole) for tokens in both if whole[0] <= tokens[0] < whole[1])
                yield both
    for short, long in definitions(parse):
        if (brief := chart.mention_at(short[0])) and (full := chart.mention_at(parse.head_of(long))):
            chart.extents[brief.tokens] = chart.extents.get(full.tokens, brief.tokens)
            yield brief.tokens, full.tokens


def _is_ambiguous(key: Key, options: Options, keys: list[Key], chains: Chains) -> bool:
    """ "Reyes" is not guessed at where both Ana Reyes and Sam Reyes are spoken of."""
    own = {word for name in chains.traits(key).names for word in name}
    rivals = {chains.chain_of(keys[number]) for number, _ in options[:-1]}
    return sum(any(own < set(name) for name in chains.traits(rival).names) for rival in rivals) > 1


def _likeliest(options: Options, keys: list[Key], chains: Chains, is_pronoun: bool) -> Iterator[tuple[int, float]]:
    """The options of one chain pool their chances."""
    *antecedents, (_, is_new) = options
    pooled: dict[Key, list[tuple[int, float]]] = defaultdict(list)
    for number, chance in antecedents if is_new < (_NEW_PRONOUN if is_pronoun else _NEW) else ():
        pooled[chains.chain_of(keys[number])].append((number, chance))
    totals = sorted(((own[-1][0], sum(chance for _, chance in own)) for own in pooled.values()), key=lambda t: -t[1])
    return (total for rank, total in enumerate(totals) if not rank or total[1] >= _FAINTEST)


def _enter(chart: Chart, chains: Chains, anchors: Iterable[Tokens], chances: dict[int, float]) -> None:
    def chain_of(tokens: Tokens) -> Key:
        return chains.chain_of(key_of(chart, tokens))

    typed = sorted(
        (mention for mention in chart.mentions.values() if mention.type),
        key=lambda m: (chart.is_name(m.tokens), chart.ontology.depth(m.type or ""), m.confidence),
    )
    best = {chain_of(mention.tokens): mention for mention in typed}
    for number, tokens in enumerate(anchors):
        if chains.size(chain_of(tokens)) > 1 and not (tokens in chart.mentions and chart.mentions[tokens].type):
            chance = chances.get(number, 1 - _NEW)
            chart.referring[tokens] = Proposal(tokens, None, chance, COREFERENCE)
            if (referent := best.get(chain_of(tokens))) and tokens == chart.tokens_for(chart.parse.head_of(tokens)):
                chart.referents[chart.parse.head_of(tokens)] = Proposal(
                    referent.tokens, referent.type, chance, COREFERENCE
                )
                chart.note(tokens, f'refers to "{chart.analysis.span(referent.tokens).text}".')

"""Lets later stages correct earlier ones: relations and chains tell more of what a mention is."""

from __future__ import annotations

from collections.abc import Iterator

from obie.domain.learned import MENTION
from obie.extraction.chains import Chains
from obie.extraction.chart import Chart, Proposal
from obie.extraction.coreference import key_of
from obie.extraction.general.roles import POSITIONS
from obie.extraction.mentions import HEARSAY
from obie.extraction.variants import name_words


def refine_mentions(chart: Chart, chains: Chains) -> bool:
    """Returns whether any mention got a class, or a finer one. None ever gets a coarser, so repeating this ends."""
    changed = False
    for proposal in [*_by_relations(chart), *_by_chains(chart, chains)]:
        old = chart.mentions.get(proposal.tokens)
        is_finer = (
            not old
            or not old.type
            or (old.type != proposal.type and chart.ontology.is_a(proposal.type or "", old.type))
        )
        if is_finer and (MENTION, proposal.tokens) not in chart.verdicts:
            chart.add_mention(proposal)
            changed |= chart.mentions.get(proposal.tokens) != old
    return changed


def _by_relations(chart: Chart) -> Iterator[Proposal]:
    """Whoever is a relation's end or fills a role, be it through a pronoun, is of the class that is wanted there."""
    ontology, wanted = chart.ontology, []
    for (name, subject, object_), (relation, _) in chart.relations.items():
        wanted += [(subject, ontology.properties[name].domain, relation), (object_, ontology.range_of(name), relation)]
    for trigger, arguments in chart.arguments.items():
        event = chart.triggers[trigger].type if trigger in chart.triggers else None
        wanted += [
            (filler, ontology.range_of(role, event), found) for (role, filler), found in arguments.items() if event
        ]
    for tokens, classes, fact in wanted:
        mention = chart.stands_for(chart.parse.head_of(tokens))
        if mention and len(classes) == 1 and not ontology.is_event(classes[0]):
            yield Proposal(
                mention.tokens, classes[0], min(mention.confidence, fact.confidence), f"its place in a {fact.type}"
            )


def _by_chains(chart: Chart, chains: Chains) -> Iterator[Proposal]:
    """What is known of a name at one place holds wherever that name, or another for the same thing, stands."""
    finest: dict[object, Proposal] = {}
    named = [m for m in chart.mentions.values() if m.type and chart.is_name(m.tokens)]

    def handles(tokens: tuple[int, int]) -> tuple[object, object]:
        return chains.chain_of(key_of(chart, tokens)), name_words([chart.analysis.span(tokens).text])

    for mention in sorted(named, key=lambda m: (chart.ontology.depth(m.type or ""), m.confidence)):
        finest.update(dict.fromkeys(handles(mention.tokens), mention))
    is_trained = MENTION in chart.domain.learned.committees or MENTION in chart.domain.taught.judges
    for name in chart.names:
        own = chart.mention_at(name.tokens[0])
        if not own and chart.parse.lowers[name.tokens[1] - 1] in POSITIONS:
            continue  # A title is in its bearer's chain, but is not her name.
        # A classifier has seen the name, and has said that it is nothing.
        for source in (
            filter(None, map(finest.get, handles(own.tokens if own else name.tokens))) if own or not is_trained else ()
        ):
            if not any(entry.conditions for entry in chart.listed.get(source.tokens, ())):
                origin = f'the same as "{chart.analysis.span(source.tokens).text}": {source.origin}'
                yield Proposal(own.tokens if own else name.tokens, source.type, source.confidence * HEARSAY, origin)

"""Short views of annotations, for assertions."""


def typed(found):
    return [(mention.span.text, mention.type) for mention in found.mentions if mention.type]


def roles(event):
    return {argument.role: argument.filler.span.text for argument in event.arguments}


def slots(template):
    return {role: sorted(names[0] for names in fillers) for role, fillers in template.slots.items()}


def triples(found):
    return [(relation.subject.span.text, relation.type, relation.object.span.text) for relation in found.relations]

"""spaCy's pipeline, giving what it gives in a third of the time. Only its dependency parser is run as it comes."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, partial
from types import SimpleNamespace
from typing import Any

import numpy as np
import spacy
from spacy.attrs import IDS  # type: ignore[import-not-found]
from spacy.tokens import Doc, MorphAnalysis
from thinc.api import Model, NumpyOps

from obie.language.convolution import Convolution, Namer
from obie.language.dictionary import lookups
from obie.language.models import loading, parser_folder
from obie.language.parse import Parse
from obie.language.threads import one_thread
from obie.language.word_rules import WordRules

_INFLECTED = ("ADJ", "ADV", "NOUN", "PUNCT", "VERB")  # The lemmatiser has tables for no others.
_FORMS = ("NORM", "PREFIX", "SUFFIX", "SHAPE", "SPACY", "IS_SPACE")
_PROPERTIES = ("LOWER", "NORM", "PREFIX", "SUFFIX", "SHAPE", "IS_SPACE", "IS_PUNCT")


class Tagger:
    def __init__(self) -> None:
        with loading(folder := parser_folder()):
            nlp: Any = spacy.load(folder, exclude=["senter"])
        self.nlp = nlp
        # The networks read nothing else of a word, and each property costs time for every new one.
        nlp.vocab.lex_attr_getters = {IDS[name]: nlp.vocab.lex_attr_getters[IDS[name]] for name in _PROPERTIES}
        pipes: dict[str, Any] = dict(nlp.pipeline)
        self._parser, self._namer = pipes["parser"], Namer(pipes["ner"])
        self._convolution = Convolution(pipes["tok2vec"].model)
        given: Any = Model("given", lambda _, docs, is_train: ([doc.tensor for doc in docs], None))
        self._parser.model.layers[0].layers[0] = given
        for part in self._parser.model.walk():
            part.ops = NumpyOps(use_blis=False)
        [softmax] = (part for part in pipes["tagger"].model.walk() if part.name == "softmax")
        self._tags, self._tagging = pipes["tagger"].labels, (softmax.get_param("W").T, softmax.get_param("b"))
        self._rules = WordRules(pipes["attribute_ruler"].patterns, self._lemma)
        pipes["lemmatizer"].lookups = lookups()
        self._lemmatise = pipes["lemmatizer"].lemmatize
        self._morph = cache(partial(MorphAnalysis, nlp.vocab))

    def fill(self, parse: Parse, paragraphs: Sequence[tuple[list[str], list[bool]]]) -> None:
        """Adds all but the offsets. Each paragraph is its words, and whether a space follows each."""
        docs: list[Any] = [Doc(self.nlp.vocab, words=words, spaces=spaces) for words, spaces in paragraphs]
        sizes = [len(doc) for doc in docs]
        numbers: dict[tuple[str, bool], int] = {}
        kinds = np.array([numbers.setdefault(k, len(numbers)) for own in paragraphs for k in zip(*own, strict=True)])
        forms = np.concatenate([doc.to_array(list(_FORMS)) for doc in docs])[np.unique(kinds, return_index=True)[1]]
        with one_thread():
            states = self._convolution(forms, kinds, sizes)
            tags = (states @ self._tagging[0] + self._tagging[1]).argmax(axis=1)
            parse.tags.extend(map(self._tags.__getitem__, tags.tolist()))
            for doc, own in zip(docs, np.split(states, np.cumsum(sizes)[:-1]), strict=True):
                doc.tensor = own
            self._parser.set_annotations(docs, self._parser.predict(docs))
            for doc, (words, _) in zip(docs, paragraphs, strict=True):
                self._add(parse, doc, words)
            closes = np.zeros(len(parse), bool)
            closes[np.array(parse.sentence_starts) - 1] = True
            parse.names.extend(self._namer.names(self._namer.convolution(forms, kinds, sizes), closes))

    def _add(self, parse: Parse, doc: Doc, words: list[str]) -> None:
        first, columns, strings = len(parse), doc.to_array(["DEP", "HEAD", "SENT_START"]), self.nlp.vocab.strings
        deps, (steps, starts) = [strings[dep] for dep in columns[:, 0].tolist()], columns.view(np.int64).T[1:]
        parse.heads.extend((np.arange(first, first + len(words)) + steps).tolist())
        parse.sentence_starts.extend([first, *(first + 1 + np.flatnonzero(starts[1:] == 1)).tolist()])
        for pos, lemma in self._rules.read(words, parse.tags[first : first + len(words)], deps):
            parse.pos.append(pos)
            parse.lemmas.append(lemma)
        parse.deps.extend(deps)
        parse.words.extend(words)

    def _lemma(self, word: str, pos: str, morphology: str) -> str:
        if pos not in _INFLECTED:
            return word
        # All that the lemmatiser reads of a token. A real one takes longer to make than to lemmatise.
        morph = self._morph(morphology)
        return str(self._lemmatise(SimpleNamespace(orth=word, text=word, pos=pos, pos_=pos, morph=morph))[0])

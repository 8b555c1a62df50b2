"""What the words of one piece of content stand for, in each form that retrieval can use."""

from dataclasses import dataclass

import numpy as np
from sqlalchemy import Connection, Row

from memexqa.catalog import lessons
from memexqa.indexing.derived.snapshot import Snapshot
from memexqa.search.clicks import concepts_for
from memexqa.search.fusion import QueryKind, is_description
from memexqa.search.kept import unshared_property
from memexqa.search.learned import Learned, learned_in
from memexqa.search.plan import Content
from memexqa.search.spelling import Spelled, respell
from vqe.models import Model
from vqe.queries import Expansion
from vqe.words import stems


@dataclass
class Meaning:
    """Each part is worked out when it is first needed, so that a concept's name never waits for the text tower."""

    connection: Connection
    snapshot: Snapshot
    model: Model
    node: Content

    @unshared_property
    def spelled(self) -> Spelled:
        """A name that the owner taught, and words in quotation marks, are meant as they are written."""
        as_written = Spelled(text := self.node.text, self.model.bank().vocabulary.find(text))
        if self.node.phrase or (spelled := respell(self.model, self.snapshot, text)) == as_written:
            return as_written
        return as_written if learned_in(self._lesson_for(text), self.model).taught else spelled

    @unshared_property
    def text(self) -> str:
        """A translated concept goes by its English name, and a place by its full one."""
        vocabulary, spelled = self.model.bank().vocabulary, self.spelled
        is_translated = spelled.concept is not None and vocabulary.find(spelled.text) is None
        return vocabulary.names[spelled.concept or 0] if is_translated else spelled.place or spelled.text

    @unshared_property
    def length(self) -> int:
        return 1 if self.spelled.concept is not None else max(len(stems(self.text)), 1)

    @property
    def kind(self) -> QueryKind:
        if self.spelled.concept is not None:
            return "concept"
        return "description" if is_description(self.text) else "phrase"

    @unshared_property
    def lesson(self) -> Row | None:
        return self._lesson_for(self.text)

    @unshared_property
    def learned(self) -> Learned:
        return learned_in(self.lesson, self.model)

    @unshared_property
    def vector(self) -> np.ndarray:
        """Of the words alone, whatever the owner taught."""
        concept, model = self.spelled.concept, self.model
        return model.text_encoder().encode(self.text) if concept is None else model.bank().detectors[concept]

    @property
    def direction(self) -> np.ndarray:
        """What pictures are compared with."""
        return np.array(self.learned.taught.vector, np.float32) if self.learned.taught else self.vector

    @unshared_property
    def concepts(self) -> Expansion:
        """None for a taught name: Daisy the dog is no flower."""
        if self.learned.taught:
            return Expansion((), ())
        return concepts_for(self.connection, self.model, self.text)

    @property
    def concept_weights(self) -> dict[str, float]:
        """The weightiest first."""
        found = sorted((*self.concepts.named, *self.concepts.learned), key=lambda concept: concept.weight)
        return dict(sorted({concept.name: concept.weight for concept in found}.items(), key=lambda pair: -pair[1]))

    def _lesson_for(self, text: str) -> Row | None:
        return lessons.read_lesson(self.connection, lessons.concept_key(text, self.model.bank().vocabulary))

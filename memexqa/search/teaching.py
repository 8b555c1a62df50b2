"""Learns a detector from the owner's examples and rejections, over a sample of their library."""

from collections.abc import Sequence
from contextlib import suppress

import msgspec
import numpy as np

from ingest import teaching
from memexqa.catalog import lessons
from memexqa.catalog.lessons import Example
from memexqa.catalog.listing import find_listing
from memexqa.catalog.store import Store
from memexqa.catalog.vectors import read_vectors
from memexqa.errors import BadInput, Unavailable
from memexqa.replies import Lesson
from memexqa.search import plan
from memexqa.search.executor import View
from memexqa.search.features import draw
from memexqa.search.language import read_search
from memexqa.search.learned import Learned
from memexqa.search.wording import is_function_word
from vqe.calibration import SHOWN
from vqe.vectors import unpack
from vqe.words import words

NEARBY, OTHERS, ACCEPTED = 500, 500, 300  # photos that a detector learns from
LONGEST_NAME, MOST_WORDS = 100, 8


def teach(store: Store, view: View, name: str, examples: Sequence[Example]) -> Lesson:
    """Replaces any lesson of that name."""
    said = words(name)
    if len(name) > LONGEST_NAME or not 0 < len(said) <= MOST_WORDS:
        raise BadInput(f"A name has 1 to {MOST_WORDS} words and at most {LONGEST_NAME} characters.")
    if all(is_function_word(word) and word not in ("may", "will") for word in said):
        raise BadInput(f"{name!r} is made of words that questions need. Choose another name.")
    concept, detector = lessons.concept_key(name, view.model.bank().vocabulary), _learn(view, name, examples, [])
    with store.database.writing() as connection:
        lessons.forget_lesson(connection, concept)
        lessons.save_lesson(connection, concept, name, _version(view), detector)
        lessons.add_examples(connection, concept, examples)
        return lessons.list_lessons(connection, concept)[0]


def reject(store: Store, view: View, text: str, item_id: str) -> Lesson:
    """Takes an item out of what `text` finds, and those like it down. `text` may be the whole search."""
    found = read_search(text, view.names, view.today)
    subjects = [leaf.text for leaf in plan.leaves(found) if isinstance(leaf, plan.Content)]
    if len(subjects) != 1:
        raise BadInput(f"Name one thing that the photo does not show, such as 'dog'; {text!r} names {len(subjects)}.")
    name, item = view.meaning(plan.Content(subjects[0])).text, find_listing(view.connection, item_id).item_id
    concept = lessons.concept_key(name, view.model.bank().vocabulary)
    rejected = sorted({item, *lessons.rejected_items(view.connection, concept)})
    detector = _learn(view, name, lessons.read_examples(view.connection, concept), rejected)
    with store.database.writing() as connection:
        lessons.save_lesson(connection, concept, name, _version(view), detector)
        lessons.add_rejection(connection, concept, item)
        return lessons.list_lessons(connection, concept)[0]


def relearn_outdated(store: Store, view: View) -> bool:
    """Learns a lesson again when the bank changed or a small library has doubled. Returns whether any was due."""
    outdated = lessons.outdated_lessons(view.connection, view.model.id, _version(view))
    for concept, name in outdated:
        given = lessons.read_examples(view.connection, concept), list(lessons.rejected_items(view.connection, concept))
        detector = _learn(view, name, *given)
        with suppress(Unavailable), store.database.writing() as connection:  # a full disk must not stop a search
            lessons.update_lesson(connection, concept, _version(view), detector)
    return bool(outdated)


def _version(view: View) -> str:
    return f"{view.model.id} {view.model.bank().id} {min(view.snapshot.count, NEARBY + OTHERS).bit_length()}"


def _learn(view: View, name: str, examples: Sequence[Example], rejected: list[int]) -> str:
    learned = _from_examples(view, examples, rejected) if examples else _from_rejections(view, name, rejected)
    return msgspec.json.encode(learned).decode()


def _from_rejections(view: View, name: str, rejected: list[int]) -> Learned:
    matches = view.run(plan.Content(name, "visual"))
    accepted = np.setdiff1d(view.best_first(matches, matches.probability >= SHOWN, ACCEPTED), rejected)
    nudged = teaching.correct(view.meaning(plan.Content(name)).vector, _parts(view, accepted), _parts(view, rejected))
    return Learned(nudged=nudged.tolist())


def _from_examples(view: View, examples: Sequence[Example], rejected: list[int]) -> Learned:
    shown = unpack([example.whole for example in examples], [example.regions for example in examples])
    return Learned(taught=learn_look(view, shown, rejected))


def learn_look(view: View, shown: np.ndarray, rejected: Sequence[int] = ()) -> teaching.Lesson:
    """A detector for the pictures `shown`, [pictures, parts, width], against the rest of the library."""
    unlabelled = view.snapshot.visible.copy()
    unlabelled[list(rejected)] = False
    nearby, _ = view.snapshot.gallery.nearest(shown[:, 0].mean(axis=0), unlabelled).first(NEARBY)
    unlabelled[nearby] = False
    others = draw(unlabelled, OTHERS)
    sample = (_parts(view, ids) for ids in (rejected, nearby, others))
    return teaching.learn(view.model.bank(), shown, *sample)


def _parts(view: View, ids: Sequence[int] | np.ndarray) -> np.ndarray:
    return read_vectors(view.connection, list(map(int, ids)), view.model.id).parts(view.model.width)

"""A simulated owner, who means something of their own by a vague query and opens a few results that show it."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from memexqa import Library
from memexqa.fitting.study import Trial, study
from vqe.models import Model
from vqe.queries.terms import terms

CLICKS, PAGE = 3, 100  # the owner opens the first few right photos among so many results


class Wish(NamedTuple):
    query: str
    paraphrase: str
    meant: str  # words of a caption that tell a right photo; alternatives are split by |


# These are model-written.
WISHES = (
    Wish("our dog", "the doggy", "black dog"),
    Wish("the holiday", "our vacation", "snow|snowy"),
    Wish("the water", "waters", "pool"),
    Wish("his hobby", "his pastime", "skateboard|skateboarder|skateboarding"),
    Wish("the ride", "our riding", "bike|bicycle|biker|cyclist"),
    Wish("the match", "the tournament", "soccer|football"),
    Wish("the park", "our parkland", "swing|swinging|slide|playground"),
    Wish("the adventure", "our expedition", "climb|climbing|climber"),
    Wish("the seaside", "the seashore", "surfer|surfing|surfboard|wave"),
    Wish("the little one", "the tiny one", "baby|toddler"),
)
# Searches on which nobody clicks, and which must not suffer. Each finds the photos whose captions have its words.
BYSTANDERS = ("cat", "horse", "brown dog", "white dog", "beach", "grass", "girl", "street", "red shirt", "basketball")


def simulate(model: Model, folder: Path, captions: Mapping[str, Sequence[str]]) -> dict[str, Any]:
    """Through `Library`. Opened photos are left out of every score, so that only what carries over to others counts."""
    texts = [*BYSTANDERS, *(" ".join(terms(text)) for wish in WISHES for text in wish[:2])]
    with (
        study(model, folder, list(captions), [Trial(text, ()) for text in texts]) as made,
        Library(made.core.store.path, model=made.core.model) as library,
    ):

        def photos_saying(words: str) -> set[str]:
            wanted = [set(terms(each)) for each in words.split("|")]
            said = ((name, set(terms(text))) for name, texts in captions.items() for text in texts)
            return {made.uids[name] for name, held in said if any(each <= held for each in wanted)}

        def score(trials: list[tuple[str, set[str]]], opened: Collection[str]) -> dict[str, float]:
            figures = [_search(library, text, right, opened) for text, right in trials if right.difference(opened)]
            return {name: round(fmean(each[name] for each in figures), 3) for name in figures[0]}

        trials = {
            "query": [(wish.query, photos_saying(wish.meant)) for wish in WISHES],
            "paraphrase": [(wish.paraphrase, photos_saying(wish.meant)) for wish in WISHES],
            "other_queries": [(text, photos_saying(text)) for text in BYSTANDERS],
        }
        clicks = []
        for query, right in trials["query"]:
            page = enumerate(library.search(query, limit=PAGE, cutoff=False).results, 1)
            clicks += [(query, result.id, rank) for rank, result in page if result.id in right][:CLICKS]
        opened = {item for _, item, _ in clicks}
        before = {name: score(each, opened) for name, each in trials.items()}
        for click in clicks:
            library.search_log.click(*click)
        training = library.search_log.learn()
        after = {name: score(each, opened) for name, each in trials.items()}
    return {"wishes": len(WISHES), "clicks": len(clicks), "before": before, "after": after, "tuning": vars(training)}


def _search(library: Library, text: str, right: set[str], opened: Collection[str]) -> dict[str, float]:
    """The average precision of the first 200, and the F1 of what the search shows."""
    ranked, shown = (
        [each.id for each in library.search(text, limit=PAGE * 2, cutoff=cutoff).results if each.id not in opened]
        for cutoff in (False, True)
    )
    right, places = right.difference(opened), [place for place, item in enumerate(ranked, 1) if item in right]
    return {
        "map": sum(found / place for found, place in enumerate(places, 1)) / len(right),
        "f1_shown": 2 * len(right.intersection(shown)) / (len(right) + len(shown)),
    }

"""What a plan's filter found, in the forms that the operations need."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from sqlalchemy import select

from memexqa.answers.occasions import Occasion, Sighting, group_occasions, read_sightings
from memexqa.catalog.database import rows_in
from memexqa.catalog.schema import labels
from memexqa.search import plan
from memexqa.search.executor import View
from memexqa.search.matches import Matches
from memexqa.search.plan import Plan
from vqe.calibration import SHOWN, SURE


@dataclass
class Evidence:
    view: View
    plan: Plan

    @cached_property
    def matches(self) -> Matches:
        return self.view.run(self.plan.filter)

    @cached_property
    def sure(self) -> np.ndarray:
        """Item ids, the best first."""
        return self.view.best_first(self.matches, self.matches.probability >= SURE)

    @cached_property
    def doubtful(self) -> np.ndarray:
        """What a search would show, and an answer does not rest on."""
        probability = self.matches.probability
        return self.view.best_first(self.matches, (probability >= SHOWN) & (probability < SURE))

    @cached_property
    def sightings(self) -> list[Sighting]:
        return read_sightings(self.view.connection, self.sure, self.matches.probability)

    @cached_property
    def dated(self) -> list[Sighting]:
        """A date guessed from a file's modification time counts only where there is no real one."""
        return [sighting for sighting in self.sightings if not sighting.guessed] or self.sightings

    @cached_property
    def is_about_trips(self) -> bool:
        """Whether an occasion is a stay somewhere, rather than a sighting of something."""
        travel = (plan.InPlace, plan.Away, plan.AdjacentTrip)
        named = [leaf for leaf in plan.leaves(self.plan.filter) if not isinstance(leaf, plan.During)]
        is_place = any(isinstance(leaf, travel) for leaf in named) and not plan.ranks(self.plan.filter)
        return is_place or self.plan.unit == "trips" or self.plan.operation == "duration"

    @cached_property
    def occasions(self) -> list[Occasion]:
        return group_occasions(self.dated, self.view.timeline, self.is_about_trips)

    @property
    def occasion(self) -> Occasion:
        """The one that the question means: the latest, unless it says otherwise."""
        return self.occasions[0 if self.plan.order == "first" else -1]

    @property
    def meant(self) -> list[Sighting]:
        return self.occasion.sightings if self.plan.order else self.sightings

    def people_in(self, sightings: Sequence[Sighting]) -> dict[str, list[int]]:
        """The items of each person whom the question does not name, the most photographed first."""
        named = {
            name for leaf in plan.leaves(self.plan.filter) if isinstance(leaf, plan.Labelled) for name in leaf.names
        }
        query = select(*labels.c["name", "item_id"]).where(labels.c.field == "person")
        rows = rows_in(self.view.connection, query, labels.c.item_id, (sighting.item_id for sighting in sightings))
        people: dict[str, list[int]] = {name: [] for name, _ in Counter(sorted(row.name for row in rows)).most_common()}
        for name, item_id in rows:
            people[name].append(item_id)
        return {name: ids for name, ids in people.items() if name not in named}

    def chance_of_no_mistake(self) -> float:
        """That every sure item matches and no doubtful one does."""
        probability = self.matches.probability
        return float(np.prod(probability[self.sure]) * np.prod(1 - probability[self.doubtful]))

    def chance_that_it_is(self, occasion: Occasion) -> float:
        """That the occasion is real, and no doubtful photo is from an earlier or later one that would be meant."""
        taken, ends = self.view.snapshot.taken, [occasion.sightings[0].item_id, occasion.sightings[-1].item_id]
        days, (first, last) = taken[self.doubtful] // 86_400, taken[ends] // 86_400
        rivals = self.doubtful[days < first if self.plan.order == "first" else days > last]
        return occasion.probability * float(np.prod(1 - self.matches.probability[rivals]))

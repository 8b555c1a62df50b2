"""What a plan's filter found, in the forms that the operations need. Sets of items are arrays of their ids."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np
from sqlalchemy import select

from memexqa.answers import occasions
from memexqa.catalog.database import rows_in
from memexqa.catalog.schema import listings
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
        """The best first."""
        return self.view.best_first(self.matches, self.matches.probability >= SURE)

    @cached_property
    def doubtful(self) -> np.ndarray:
        """What a search would show, and an answer does not rest on."""
        probability = self.matches.probability
        return self.view.best_first(self.matches, (probability >= SHOWN) & (probability < SURE))

    @cached_property
    def in_time(self) -> np.ndarray:
        """The sure items, oldest first."""
        return self.sure[np.lexsort((self.sure, self.view.snapshot.taken[self.sure]))]

    @cached_property
    def dated(self) -> np.ndarray:
        """A date guessed from a file's modification time counts only where there is no real one."""
        real = self.in_time[~self.view.snapshot.guessed[self.in_time]]
        return real if len(real) else self.in_time

    @property
    def is_guess(self) -> bool:
        return bool(self.view.snapshot.guessed[self.dated[0]])

    @cached_property
    def is_about_trips(self) -> bool:
        """Whether an occasion is a stay somewhere, rather than a sighting of something."""
        travel = (plan.InPlace, plan.Away, plan.Around)
        is_place = any(isinstance(leaf, travel) for leaf in plan.leaves(self.plan.filter))
        return (
            (is_place and not plan.ranks(self.plan.filter))
            or self.plan.unit == "trips"
            or self.plan.operation == "duration"
        )

    @cached_property
    def occasions(self) -> list[np.ndarray]:
        if self.is_about_trips:
            return occasions.stays(self.dated, self.view.snapshot, self.view.timeline)
        return occasions.events(self.dated, self.view.snapshot)

    @property
    def occasion(self) -> np.ndarray:
        """The one that the question means: the latest, unless it says otherwise."""
        return self.occasions[0 if self.plan.order == "first" else -1]

    @property
    def meant(self) -> np.ndarray:
        return self.occasion if self.plan.order else self.in_time

    def day_of(self, item_id: int) -> date:
        return date.fromordinal(int(self.view.snapshot.days[item_id]))

    def span_of(self, occasion: np.ndarray) -> tuple[date, date]:
        return self.day_of(occasion[0]), self.day_of(occasion[-1])

    def by_day(self, ids: np.ndarray) -> list[np.ndarray]:
        return occasions.grouped(ids, self.view.snapshot.days[ids])

    def by_place(self, ids: np.ndarray, countries: bool = False) -> dict[str, np.ndarray]:
        """The place with the most items first, and in each the latest. Items without a place are left out."""
        towns = occasions.grouped(ids, self.view.snapshot.towns[ids])
        query = select(*listings.c["item_id", "city", "region", "country"])
        rows = {
            row.item_id: row
            for row in rows_in(self.view.connection, query, listings.c.item_id, [int(town[0]) for town in towns])
        }
        places: dict[str, list[np.ndarray]] = {}
        for town in towns:
            if (row := rows[town[0]]).country:
                names = [row.country] if countries else dict.fromkeys([row.city or row.region, row.country])
                places.setdefault(", ".join(filter(None, names)), []).append(town)
        merged = {name: self._latest_first(np.concatenate(parts)) for name, parts in places.items()}
        return dict(sorted(merged.items(), key=lambda pair: (-len(pair[1]), -self.view.snapshot.taken[pair[1][0]])))

    def by_person(self, ids: np.ndarray) -> dict[str, np.ndarray]:
        """Those whom the question does not name, the most photographed first."""
        named = {
            name for leaf in plan.leaves(self.plan.filter) if isinstance(leaf, plan.Labelled) for name in leaf.names
        }
        among = self.view.mask(ids)
        people = {}
        for name in sorted({name for same in self.view.names.people.values() for name in same} - named):
            theirs, _ = self.view.snapshot.postings("person", name)
            if among[theirs].any():
                people[name] = self._latest_first(theirs[among[theirs]])
        return dict(sorted(people.items(), key=lambda pair: -len(pair[1])))

    def best_of(self, ids: np.ndarray) -> float:
        return float(self.matches.probability[ids].max())

    def chance_of_no_mistake(self) -> float:
        """That every sure item matches and no doubtful one does."""
        probability = self.matches.probability
        return float(np.prod(probability[self.sure]) * np.prod(1 - probability[self.doubtful]))

    def chance_of_occasion(self) -> float:
        """That it is real, and that no doubtful photo is from an earlier or later one that would be meant."""
        days, occasion = self.view.snapshot.days, self.occasion
        first = self.plan.order == "first"
        beyond = days[self.doubtful] < days[occasion[0]] if first else days[self.doubtful] > days[occasion[-1]]
        return self.best_of(occasion) * float(np.prod(1 - self.matches.probability[self.doubtful[beyond]]))

    def _latest_first(self, ids: np.ndarray) -> np.ndarray:
        return ids[np.argsort(-self.view.snapshot.taken[ids], kind="stable")]

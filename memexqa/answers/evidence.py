"""What a plan's filter found, in the forms that the operations need. Sets of items are arrays of their ids."""

from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from memexqa.answers.lookalikes import lookalikes
from memexqa.search import occasions, plan
from memexqa.search.anchors import is_about_places
from memexqa.search.arrays import is_among, ordered
from memexqa.search.executor import DOUBTFUL, View
from memexqa.search.kept import unshared_property
from memexqa.search.matches import Matches
from memexqa.search.plan import Filter, Plan
from memexqa.search.seen import Quota
from vqe.calibration import SHOWN, SURE


@dataclass
class Evidence:
    view: View
    plan: Plan

    @unshared_property
    def matches(self) -> Matches:
        # A reader is shown only the best few, so it need not wait for thousands more.
        needs_few = self.plan.operation in ("read", "look") and not (self.plan.order or self.plan.extreme)
        found = self.view.run(self.plan.filter, quota=Quota()) if needs_few else self.view.all_matches(self.plan.filter)
        if not (doubted := lookalikes(self.view, self.plan.filter, found)).any():
            return found
        return replace(found, probability=np.where(doubted, np.minimum(found.probability, DOUBTFUL), found.probability))

    @unshared_property
    def sure(self) -> np.ndarray:
        """The best first."""
        return self.view.best_first(self.matches, self.matches.probability >= SURE)

    @unshared_property
    def doubtful(self) -> np.ndarray:
        """What a search would show, and an answer does not rest on."""
        probability = self.matches.probability
        return self.view.best_first(self.matches, (probability >= SHOWN) & (probability < SURE))

    @unshared_property
    def real(self) -> np.ndarray:
        """The sure items, oldest first. Screenshots count only where there is nothing else."""
        ids = occasions.in_time(np.flatnonzero(self.matches.probability >= SURE), self.view.snapshot)
        taken = ids[~self.view.screenshots[ids]]
        return taken if len(taken) else ids

    @unshared_property
    def dated(self) -> np.ndarray:
        return occasions.really_dated(self.real, self.view.snapshot)

    @property
    def is_about_travel(self) -> bool:
        return any(isinstance(part, plan.Away) for part in plan.conjuncts(self.plan.filter))

    @property
    def is_of_one_occasion(self) -> bool:
        return bool(self.plan.order or self.plan.day) or self.plan.extreme in ("longest", "shortest")

    @unshared_property
    def missing_anchor(self) -> Filter | None:
        """What the question reckons from, if the library has no such thing: then not even "none" is an answer."""
        anchors = (part.anchor for part in plan.conjuncts(self.plan.filter) if isinstance(part, plan.Around))
        return next((anchor for anchor in anchors if self.view.run(anchor).probability.max() < SURE), None)

    @unshared_property
    def occasions(self) -> list[np.ndarray]:
        if is_about_places(self.plan.filter) or self.plan.unit == "trips" or self.plan.operation == "duration":
            return occasions.stays(self.dated, self.view.snapshot, self.view.timeline)
        return occasions.events(self.dated, self.view.snapshot)

    @unshared_property
    def occasion(self) -> np.ndarray:
        """The one that the question means, or the day of it that does. Empty if there were not so many."""
        whole, days = self.whole_occasion, self.view.snapshot.days
        if not (self.plan.day and len(whole)):
            return whole
        return whole[days[whole] == (days[whole[-1]] if self.plan.day < 0 else days[whole[0]] + self.plan.day - 1)]

    @unshared_property
    def whole_occasion(self) -> np.ndarray:
        """The latest, unless the question says otherwise."""
        if self.plan.extreme in ("longest", "shortest"):
            pick = max if self.plan.extreme == "longest" else min
            return pick(reversed(self.occasions), key=lambda ids: np.ptp(self.view.snapshot.days[ids]))
        in_order, skip = self.occasions[:: 1 if self.plan.order == "first" else -1], self.plan.skip or 0
        return in_order[skip] if skip < len(in_order) else self.sure[:0]

    @property
    def meant(self) -> np.ndarray:
        return self.occasion if self.is_of_one_occasion else self.real

    def stays_of(self, ids: np.ndarray) -> list[np.ndarray]:
        return occasions.stays(occasions.in_time(ids, self.view.snapshot), self.view.snapshot, self.view.timeline)

    def only_span(self, ids: np.ndarray) -> tuple[date, date] | None:
        """Their first and last day, if they are all from one stay."""
        stays = self.stays_of(occasions.one_a_day(ids, self.view.snapshot))
        return self.span_of(stays[0]) if len(stays) == 1 else None

    def km_from_home(self, item_id: int) -> float:
        town = self.view.towns[self.view.whereabouts[item_id]]
        return float(self.view.timeline.km_from_home(self.view.snapshot.days[item_id], town.position))

    def day_of(self, item_id: int) -> date:
        return date.fromordinal(int(self.view.snapshot.days[item_id]))

    def span_of(self, occasion: np.ndarray) -> tuple[date, date]:
        return self.day_of(occasion[0]), self.day_of(occasion[-1])

    def by_day(self, ids: np.ndarray) -> list[np.ndarray]:
        return occasions.grouped(ids, self.view.snapshot.days[ids])

    def by_place(self, ids: np.ndarray, countries: bool = False) -> dict[str, np.ndarray]:
        """The place with the most items first, and in each the latest. Items without a place are left out."""
        called = {number: town.country if countries else town.name for number, town in self.view.towns.items()}
        numbers = {name: number for number, name in enumerate(sorted(set(called.values())))}
        by_town = np.full(len(self.view.snapshot.localities), -1, np.int32)
        by_town[list(called)] = [numbers[name] for name in called.values()]
        merged = self._by_name(list(numbers), ids, by_town.take(self.view.whereabouts[ids]))
        return dict(sorted(merged.items(), key=lambda pair: (-len(pair[1]), -self.view.snapshot.taken[pair[1][0]])))

    def by_person(self, ids: np.ndarray) -> dict[str, np.ndarray]:
        """Those whom the question does not name, other than the owner, the most photographed first."""
        named = plan.names_in(self.plan.filter).union(self.plan.besides or (), filter(None, [self.view.names.me]))
        names, theirs, which = self.view.snapshot.labellings("person", among=self.view.mask(ids))
        people = {name: some for name, some in self._by_name(names, theirs, which).items() if name not in named}
        return dict(sorted(people.items(), key=lambda pair: -len(pair[1])))

    def best_of(self, ids: np.ndarray) -> float:
        return float(self.matches.probability[ids].max())

    def chance_of_no_mistake(self) -> float:
        """That every sure item matches and no doubtful one does."""
        probability = self.matches.probability
        return float(np.prod(probability[self.sure]) * np.prod(1 - probability[self.doubtful]))

    def chance_of_groups(self, groups: list[np.ndarray]) -> float:
        """That each holds a true match, and that no doubtful item from another day would add one."""
        probability, days = self.matches.probability, self.view.snapshot.days
        others = self.doubtful[~is_among(days[self.doubtful], days[self.sure])]
        starts = np.cumsum([0, *map(len, groups)])[:-1]
        best = np.maximum.reduceat(probability[np.concatenate(groups)], starts) if groups else np.empty(0)
        return float(np.prod(best, dtype=float) * np.prod(1 - probability[others]))

    def chance_of_occasion(self) -> float:
        """That it is real, and that no doubtful photo is from an earlier or later one that would be meant."""
        days, occasion = self.view.snapshot.days, self.occasion
        first = self.plan.order == "first"
        beyond = days[self.doubtful] < days[occasion[0]] if first else days[self.doubtful] > days[occasion[-1]]
        if self.plan.skip:  # each one passed over must be real, too
            return self.chance_of_groups(self.occasions[:: 1 if first else -1][: self.plan.skip + 1])
        return self.best_of(occasion) * float(np.prod(1 - self.matches.probability[self.doubtful[beyond]]))

    def _by_name(self, names: list[str], ids: np.ndarray, which: np.ndarray) -> dict[str, np.ndarray]:
        """`which` of the names each of `ids` has, or -1. Under each name, the latest comes first."""
        order = ordered(-self.view.snapshot.taken[ids])
        ids, which = ids[order], which[order]
        ids, which = ids[which >= 0], which[which >= 0]
        used = np.flatnonzero(np.bincount(which)).tolist()
        return dict(zip((names[number] for number in used), occasions.grouped(ids, which), strict=True))

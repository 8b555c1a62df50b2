import math
import random
from dataclasses import replace

import numpy as np
import pytest

from memexqa.indexing.derived.postings import merging, pruning
from memexqa.indexing.derived.postings.collecting import Collector, inverted
from memexqa.indexing.derived.postings.merging import index_of, runs
from memexqa.indexing.derived.postings.part import Part
from memexqa.indexing.derived.terms import term_key

NAMES = [f"concept {rank}" for rank in range(40)]
SKEW = [1 / (rank + 1) ** 1.7 for rank in range(40)]


def part_of(items):
    collector = Collector()
    for terms in items.values():
        collector.add(terms)
    return collector.finish(np.array(list(items), np.int64))[0]


def index_over(items):
    return index_of([(part_of(items), np.ones(len(items), bool))], {})


def drawn_item(chance, most, coarse):
    names = chance.choices(NAMES, SKEW, k=chance.randint(0, most))
    return {
        "visual": {name: chance.choice([0.25, 1]) if coarse else round(chance.random() ** 2, 4) for name in names},
        "caption": {word: chance.randint(1, 300) for word in names[:2]},
        "sound": {word: round(chance.uniform(0.1, 1), 3) for word in names[2:3]},
    }


def drawn_library(chance, folder):
    """Segments of unlike sizes and lengths, some merged, in which later ones replace and remove earlier items."""
    segments, now, coarse = [], {}, chance.random() < 0.4
    for _ in range(chance.randint(1, 4)):
        ids, most = chance.sample(range(3000), chance.choice([0, 1, 5, 256, 700])), chance.choice([1, 4, 30])
        segments.append({item: drawn_item(chance, most, coarse) for item in ids})
        now |= segments[-1]
    for item in chance.sample(sorted(now), min(len(now), chance.choice([0, 0, 2, 200]))):
        del now[item]
    parts = [part_of(items) for items in segments]
    live = [np.array([now.get(item) is terms for item, terms in items.items()], bool) for items in segments]
    merged = {}
    if run := tuple(parts[: chance.randint(0, len(parts))]):
        Part.merge(run).save(folder)
        merged[run] = Part.load(folder)
    return index_of(list(zip(parts, live, strict=True)), merged), now


def brute_force(items, weights):
    lengths = {item: sum(terms["visual"].values()) for item, terms in items.items()}
    mean, scores = sum(lengths.values()) / max(len(items), 1) or 1, dict.fromkeys(items, 0.0)
    for name, weight in weights.items():
        held = {item: terms["visual"][name] for item, terms in items.items() if name in terms["visual"]}
        idf = math.log(1 + (len(items) - len(held) + 0.5) / (len(held) + 0.5))
        for item, score in held.items():
            scores[item] += weight * idf * score * 2.2 / (score + 1.2 * (0.25 + 0.75 * lengths[item] / mean))
    return scores


def drawn_weights(chance):
    names = chance.choices([*NAMES, "unknown"], [*np.sqrt(SKEW), 0.1], k=chance.choice([1, 2, 4, 20]))
    return {name: chance.choice([1, 1, 1e-4, 0, chance.random()]) for name in names}


@pytest.mark.parametrize("seed", range(40))
def test_the_index_agrees_with_brute_force(seed, tmp_path, monkeypatch):
    # So that small lists are skipped, as long ones are.
    monkeypatch.setattr(pruning, "CALL_COST", 0)
    monkeypatch.setattr(pruning, "GROUPS", 16)
    monkeypatch.setattr(pruning, "LOOKUP_COST", 0.01 if seed % 2 else 1)
    monkeypatch.setattr(pruning, "SHORT_SHARE", 99 if seed % 3 else 0)
    chance = random.Random(seed)
    index, items = drawn_library(chance, tmp_path)

    for modality in ("visual", "caption", "sound"):
        for name in (*NAMES[::6], "unknown"):
            held = {item: np.float32(terms[modality][name]) for item, terms in items.items() if name in terms[modality]}
            assert sorted(zip(*index.postings(modality, name), strict=True)) == sorted(held.items())
            assert index.holders(modality, name) == len(held)

    for _ in range(12):
        weights, count = drawn_weights(chance), chance.choice([0, 1, 3, 32, 5000])
        truth, everything = brute_force(items, weights), np.arange(3100)
        scores = index.scores(weights, everything)
        np.testing.assert_allclose(scores, [truth.get(item, 0) for item in everything], rtol=1e-5)
        few = np.array(chance.choices(range(3100), k=9))
        assert index.scores(weights, few).tolist() == scores[few].tolist()

        within = np.random.default_rng(seed).random(3100) < (share := chance.choice([1, 1, 0.5, 0.01, 0]))
        ranked = sorted(np.flatnonzero(within & (scores > 0)), key=lambda item: (-scores[item], item))[:count]
        ids, best = index.best(weights, count, within if share < 1 else None)
        assert (ids.tolist(), best.tolist()) == (ranked, scores[ranked].tolist())


def test_lists_that_cannot_change_the_best_are_searched_and_not_added(monkeypatch):
    items = {item: {"visual": {"common": 0.5} | ({} if item % 1000 else {"rare": 0.9})} for item in range(20_000)}
    index, decode, decoded = index_over(items), pruning.List.between, []
    monkeypatch.setattr(pruning.List, "between", lambda one, *span: decoded.append(one.length) or decode(one, *span))
    assert index.best({"common": 1, "rare": 1}, 3)[0].tolist() == [0, 1000, 2000]
    assert decoded == [20]


@pytest.mark.parametrize("others", [0, 1, 40])
def test_every_score_of_four_decimals_comes_back_exactly(others):
    scores = np.arange(10_001) / 10_000
    beside = dict.fromkeys(NAMES[:others], 1)
    items = {item: {"visual": {"it": score, **beside}} for item, score in enumerate(scores.tolist())}
    # Empty items bring the mean length down, so that the others are as damped as can be.
    part = part_of(items | {-item % 2**20: {} for item in range(1, 1000 * others)})
    for stored in (part, Part.merge([part, part_of({20_000: {"visual": beside}})])):
        index = index_of([(stored, np.ones(len(stored.ids), bool))], {})
        assert index.postings("visual", "it")[1].tolist() == scores.astype(np.float32).tolist()


def test_a_merged_part_finds_rows_in_every_block():
    held = [0, 255, 256, 65_535, 65_536, 99_999, 100_000, 131_072, 149_999]
    parts = [
        part_of({item: {"visual": {"it": 0.5}} if item in held else {} for item in range(first, first + 50_000)})
        for first in (0, 50_000, 100_000)
    ]
    index = index_of([(part, np.ones(50_000, bool)) for part in parts], {tuple(parts): Part.merge(parts)})
    assert index.postings("visual", "it")[0].tolist() == index.best({"it": 1}, 20)[0].tolist() == held
    near = np.unique(np.abs(np.add.outer(held, [-1, 0, 1])))
    assert near[index.scores({"it": 1}, near) > 0].tolist() == held


@pytest.mark.parametrize("seed", range(4))
def test_the_best_of_a_part_of_several_stripes_are_those_that_score_highest(seed, monkeypatch):
    monkeypatch.setattr(pruning, "STRIPE", 65_536)
    chance, size = np.random.default_rng(seed), 150_001
    # The last stripe's items are unlike the first's.
    shares = np.array([0.0005, 0.004, 0.01, 0.05, 0.2, 0.6])[:, None] * np.linspace(0.2, 1.6, size)
    numbers, rows = (chance.random(shares.shape) < shares).nonzero()
    scores, none = (chance.random(len(rows)) ** 2).round(1 + seed), np.empty(0, int)
    keys, ids = np.array([term_key("visual", name) for name in NAMES[:6]]), chance.permutation(size)
    lengths = np.bincount(rows, scores, size) + chance.random(size)
    part = Part.build(ids, lengths, inverted(keys, numbers, rows, scores), inverted(none, none, none, none))
    # The second of two parts starts with a bar.
    twin = replace(part, ids=part.ids + size)
    index = index_of([(each, chance.random(size) < 0.9) for each in (part, twin)], {})
    for within in (None, chance.random(2 * size) < 0.3):
        weights = dict(zip(NAMES[seed:6], chance.uniform(0.3, 1, 6), strict=False))
        every = index.scores(weights, np.arange(2 * size)) * (True if within is None else within)
        assert index.best(weights, 100, within)[0].tolist() == np.argsort(-every, kind="stable")[:100].tolist()


def test_sums_closer_than_their_rounding_are_told_apart():
    chance = random.Random(0)
    items = {item: {"visual": {name: chance.randint(9000, 9003) / 10_000 for name in NAMES}} for item in range(300)}
    index, weights = index_over(items), {name: chance.uniform(0.5, 1) for name in NAMES}
    every = index.scores(weights, np.arange(300))
    assert index.best(weights, 10)[0].tolist() == np.argsort(-every, kind="stable")[:10].tolist()


def test_a_count_beyond_sixteen_bits_is_kept_as_the_highest():
    assert index_over({7: {"speech": {"la": 70_000}}}).postings("speech", "la")[1].tolist() == [65_535]


def test_a_new_segment_changes_only_the_last_merge(monkeypatch):
    monkeypatch.setattr(merging, "MOST_POSTINGS", 6)
    parts = [part_of({1: {"visual": dict.fromkeys(NAMES[:size], 0.5)}}) for size in (2, 4, 9, 1, 3, 2)]
    assert [[part.postings for part in run] for run in runs(parts)] == [[2, 4], [9], [1, 3, 2]]
    assert list(runs(parts[:-1]))[:-1] == list(runs(parts))[:-1]

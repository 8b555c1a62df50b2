import numpy as np
import pytest

from vqe.queries.mining import Click, Population, association, mine

PHOTOS = Population.of(
    {n: ["outdoor scene", "snow"] if n < 4 else ["outdoor scene", "beach"] for n in range(12)}
    | {"all": [f"thing {n}" for n in range(15)]}
)


def test_mutual_information_counts_only_where_clicks_seek_the_concept():
    assert association(np.array([[[8, 2], [10, 80]], [[2, 8], [80, 10]]])) == pytest.approx([0.1074, 0], abs=1e-4)


def test_a_query_is_labelled_by_what_sets_its_clicks_apart():
    (pair,) = mine([Click(n, text, n) for n, text in enumerate(["ski trip", "Ski trips", "our trip, ski"])], PHOTOS)
    assert pair.query == "ski trip"
    assert list(pair.labels) == ["snow", "outdoor scene"]
    assert pair.labels["snow"] == 1 > 10 * pair.labels["outdoor scene"]


def test_a_query_needs_enough_users_who_need_not_all_click():
    log = [Click("ann", "ski", 0), Click("ann", "ski", 1), Click("bo", "ski", 2)]
    assert not mine(log, PHOTOS)
    assert mine(log, PHOTOS, min_users=2)
    assert mine([*log, Click("cy", "ski", None)], PHOTOS)


def test_clicks_below_the_top_thirty_are_left_out():
    (pair,) = mine([Click(0, "ski", 0, rank=30), Click(0, "ski", 7, rank=31)], PHOTOS, min_users=1)
    assert set(pair.clicked) == {0}


def test_at_most_ten_concepts_are_kept():
    assert len(mine([Click(0, "everything", "all")], PHOTOS, min_users=1)[0].labels) == 10

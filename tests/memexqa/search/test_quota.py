"""In a large library a search may stop early, and then says so. Questions never do."""

import pytest

from memexqa.search import seen
from tests.album import shot

RED = 12


@pytest.fixture
def large(library, photos, monkeypatch):
    for name, value in {"SHORTLIST": 2, "QUOTA": 4, "QUOTA_FROM": 10}.items():
        monkeypatch.setattr(seen, name, value)
    monkeypatch.setattr("memexqa.search.content.HINTED", 1)
    monkeypatch.setattr(seen, "library_shift", lambda *_, **__: 0.0)
    for number in range(2 * RED):
        shot(photos, colour="red" if number < RED else "blue")
    library.add(photos, quick=True)
    return library


def test_a_search_that_stops_says_so_and_its_pages_still_give_each_match_once(large):
    first = large.search("red", limit=3)
    assert first.more and 4 <= first.total < RED
    pages = [large.search("red", limit=3, offset=offset) for offset in range(0, RED, 3)]
    assert (pages[-1].more, pages[-1].total) == (False, RED)
    assert len({result.id for page in pages for result in page.results}) == RED


@pytest.mark.parametrize(
    ("query", "options"),
    [
        ("red", {"limit": 1, "thorough": True}),
        ("red", {"limit": 0}),
        ("red", {"limit": 1, "order": "date"}),
        ("red AND apple", {"limit": 1}),
        ("apple", {"limit": 1}),
    ],
)
def test_the_total_is_whole_when_it_is_asked_for_or_needed(large, query, options):
    reply = large.search(query, **options)
    assert (reply.total, reply.more) == (RED, False)


def test_a_question_counts_them_all(large):
    assert large.ask("How many red photos do I have?").value == RED

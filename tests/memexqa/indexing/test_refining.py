from ingest import detectors
from memexqa.indexing import refining
from tests.album import shot


def test_what_the_captions_teach_is_used_for_old_and_new_photos(library, photos, monkeypatch):
    """The learner has tests of its own. Here it is scripted to find that this owner's apples are green."""
    lessons = []

    def learn(bank, parts, texts):
        lessons.append([text["caption"] for text in texts])
        numbers = bank.vocabulary.numbers
        return {numbers["apple"]: bank.detectors[numbers["green wall"]]}

    monkeypatch.setattr(detectors, "refine", learn)
    monkeypatch.setattr(refining, "FEWEST_ITEMS", 4)
    for day, colour in ((4, "green"), (3, "green"), (2, "blue"), (1, "blue")):
        shot(photos, f"2020-01-0{day}T10:00", colour, description=f"day {day}")
    library.add(photos, quick=True)
    assert library.search("visual:apple").total == 0 and not lessons

    library.add(photos)
    assert lessons == [[["day 1"], ["day 2"], ["day 3"], ["day 4"]]]
    assert library.search("visual:apple").total == 2

    shot(photos, colour="green")
    library.add(photos)
    assert library.search("visual:apple").total == 3 and len(lessons) == 1

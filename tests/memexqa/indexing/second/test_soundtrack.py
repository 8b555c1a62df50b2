from ingest.audio.listening import Listener
from ingest.record import Passage
from memexqa.catalog.schema import contents
from memexqa.catalog.schema.second_pass import passages
from memexqa.indexing.second.soundtrack import Soundtrack
from memexqa.indexing.second.step import Job
from tests.recordings import film, tone


class Ears:
    """Hears one thing in every window."""

    cut = staticmethod(len)

    def __init__(self, modality):
        self.modality = modality

    def passages(self, window):
        return [Passage(self.modality, "rain", 0.9, window.start, window.end)]


def test_a_soundtrack_is_stored_from_where_it_was_left_and_can_be_dropped(library, photos, monkeypatch):
    monkeypatch.setattr(Listener, "transcriber", Ears("speech"))
    monkeypatch.setattr(Listener, "tagger", Ears("sound"))
    path = film(photos / "a.mov", tone(45, rate=8000), codec="pcm_s16le", rate=8000)
    library.add(photos, quick=True)
    step = Soundtrack(library._core.model)

    with library._core.database.writing() as connection:
        content = connection.execute(contents.select()).one()
        found = list(step.work(Job(str(path), content.facts, 10)))
        for each in found:
            step.save(connection, content.hash, each.things)
        stored = [(row.modality, row.start, round(row.end)) for row in connection.execute(passages.select())]
        step.drop(connection, [content.hash])
        left = connection.execute(passages.select()).all()

    assert [round(each.through_seconds) for each in found] == [40, 45]
    assert sorted(stored) == [("sound", 10, 40), ("sound", 40, 45), ("speech", 10, 40), ("speech", 40, 45)]
    assert left == []

import faulthandler
from itertools import count
from pathlib import Path

import pytest

from memexqa import Library
from memexqa.indexing.second.supervisor import Supervisor
from memexqa.indexing.second.worker import Worker
from tests import makers
from tests.face_stand_in import faces_of
from tests.stand_in import Colours


class Shoebox:
    """A folder of photos whose faces are hues, and its library."""

    def __init__(self, folder, library):
        self.folder, self.library, self.people = folder, library, library.people
        self._numbers = count(1)

    def put(self, name, *hues, **options):
        number = next(self._numbers)
        options.setdefault("taken", f"2020-05-06T10:{number:02}:00")
        return makers.photo(self.folder / f"{name}.jpg", picture=faces_of(*hues, mark=number), quality=95, **options)

    def index(self):
        self.library.add(self.folder)
        return self.names()

    def names(self):
        return {Path(item.path).stem: item.people for item in self.library.items()}

    def item(self, name):
        return self.library.item_at(str(self.folder / f"{name}.jpg"))

    def faces(self, name):
        return self.people.in_item(self.item(name).id)

    def face(self, name, position=0):
        return self.faces(name)[position].id


def _work_here(supervisor):
    """Saves starting a process each time."""
    Worker(supervisor._store, supervisor._model).run(supervisor.steps)
    faulthandler.cancel_dump_traceback_later()


@pytest.fixture
def box(stand_in, photos, tmp_path, monkeypatch):
    monkeypatch.setattr(Supervisor, "_start", _work_here)
    with Library(tmp_path / "library", model=Colours(hints={"faces"})) as library:
        yield Shoebox(photos, library)

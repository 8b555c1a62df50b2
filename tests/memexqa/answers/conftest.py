import shutil

import pytest

from memexqa import Library
from tests import album
from tests.stand_in import Colours


@pytest.fixture(scope="session")
def _life_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("life")
    album.fill_life(folder / "photos")
    with Library(folder / "library", model=Colours()) as opened:
        opened.add(folder / "photos", quick=True)
    return folder / "library"


@pytest.fixture
def life(_life_folder, tmp_path):
    """The test's own copy of the library of `album.fill_life`."""
    with Library(shutil.copytree(_life_folder, tmp_path / "library"), model=Colours()) as opened:
        yield opened


@pytest.fixture
def chat(life):
    conversation = life.start_conversation()
    return lambda question, **more: life.ask(question, conversation=conversation, look=False, **more)

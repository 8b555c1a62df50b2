"""Chromium, against the real API over a small library of coloured pictures."""

import os
import shutil
import threading
from contextlib import closing
from datetime import date

import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright
from werkzeug.serving import make_server

from ingest.record import Passage
from memexqa import Library
from memexqa.catalog.listing import find_listing
from memexqa.catalog.passages import save_passages
from memexqa.catalog.store import Store
from memexqa.indexing import hashing
from server import create_app
from tests.face_stand_in import faces_of
from tests.makers import photo, raw, video
from tests.page.driving import DESKTOP, MARKUP, PHONE, App
from tests.stand_in import Colours

HOME, KYOTO, LISBON = (40.4406, -79.9959), (35.0116, 135.7681), (38.7223, -9.1393)

expect.set_options(timeout=60_000)  # a bound for slow machines, not a measure


def plain(colour, size=(600, 400)):
    return Image.new("RGB", size, colour)


def fill(folder):
    photo(folder / "tram.jpg", picture=plain("red"), taken="2019-04-12T10:00:00", at=LISBON, description="Tram 28")
    photo(folder / "gate.jpg", picture=plain("red", (1800, 1200)), taken="2023-10-06T23:30:00+09:00", at=KYOTO)
    photo(folder / "pond.jpg", picture=plain("blue"), taken="2023-10-07T09:00:00+09:00", at=KYOTO)
    for number in range(4):
        people, hue = (["Tom Becker"], 100) if number < 2 else ([], 280)
        taken = f"2021-0{number + 1}-15T12:00:00"
        photo(folder / f"{number}.jpg", picture=faces_of(hue, mark=number), taken=taken, at=HOME, people=people)
    photo(folder / "lawn.heic", picture=plain("green"), taken="2020-06-01T12:00:00", at=HOME)
    raw(folder / "wall.dng", picture=plain("yellow"), taken="2020-05-01T12:00:00")
    frames = [plain(colour, (160, 120)) for colour in ("white", "black") for _ in range(20)]
    video(folder / "clip.mp4", frames=frames, taken="2020-04-01T12:00:00")
    video(folder / "20200301_120000.mts", picture=plain("grey", (160, 120)), seconds=8)
    photo(folder / "then.jpg", picture=plain("grey"), taken=f"2012-{date.today():%m-%d}T12:00:00", at=HOME)
    marked = {"description": MARKUP, "people": [MARKUP], "tags": [MARKUP]}
    photo(folder / f"{MARKUP}.jpg", picture=plain("grey", (400, 600)), taken="2011-01-01T12:00:00", **marked)
    (folder / f"broken {MARKUP}.jpg").write_text("no photo")


@pytest.fixture(scope="package")
def shelf(tmp_path_factory, pytestconfig):
    """The library that each test gets a copy of."""
    folder = tmp_path_factory.mktemp("page")
    fill(folder / "photos")
    with pytest.MonkeyPatch.context() as patch, Library(folder / "library", model=Colours({"faces"})) as library:
        patch.setenv("MEMEXQA_FACE_MODEL", "tests.face_stand_in:Patches")
        patch.setenv("PYTHONPATH", str(pytestconfig.rootpath), prepend=os.pathsep)
        patch.setattr(hashing, "QUIET_NS", 0)
        library.add(folder / "photos")
        library.set_home("Pittsburgh")
        recorded = {"clip.mp4": Passage("speech", "Happy birthday", 1, 6, 7), "tram.jpg": Passage("print", "PRAZERES")}
        with closing(Store(library.path).database) as database, database.writing() as connection:
            for name, passage in recorded.items():
                found = find_listing(connection, library.item_at(folder / "photos" / name).id)
                save_passages(connection, found.hash, [passage])
    return folder / "library"


@pytest.fixture
def library(shelf, stand_in, tmp_path):
    with Library(shutil.copytree(shelf, tmp_path / "copy")) as opened:
        yield opened


@pytest.fixture
def origin(library):
    """Served from a thread, which starts far sooner than `memexqa serve`."""
    server = make_server("127.0.0.1", 0, create_app(library), threaded=True)
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    yield f"http://127.0.0.1:{server.port}"
    server.shutdown()


@pytest.fixture(scope="package")
def browser():
    chromium = shutil.which("chromium")
    if chromium is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium) as browser:
        yield browser


@pytest.fixture
def visit(browser):
    """Opens a browser on a server. The test fails on any console error, and on any request to another origin."""
    apps = []

    def open_app(origin, screen=DESKTOP, **options):
        # A zone far from the photos' shows whether dates keep to the photographer's clock.
        options = {"timezone_id": "Pacific/Auckland", "service_workers": "block", **screen, **options}
        apps.append(App(browser.new_context(locale="en-US", reduced_motion="reduce", **options).new_page(), origin))
        return apps[-1]

    yield open_app
    seen = [(list(app.errors), list(app.foreign_requests)) for app in apps]
    for app in apps:
        app.page.unroute_all(behavior="ignoreErrors")
        app.page.context.close()
    assert seen == [([], [])] * len(apps)


@pytest.fixture
def desktop(library, origin, visit):
    return visit(origin).sign_in(library)


@pytest.fixture
def phone(library, origin, visit):
    return visit(origin, PHONE).sign_in(library)


@pytest.fixture(params=["desktop", "phone"])
def app(request):
    """The app in light at desktop width, and in dark on a phone."""
    return request.getfixturevalue(request.param)

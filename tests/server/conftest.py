import subprocess
import sys
from dataclasses import dataclass
from urllib.parse import urlsplit

import pytest
from PIL import Image

from server import create_app
from tests.makers import photo

SERVE = """
import sys
from pathlib import Path
from memexqa.library import Library
from server import serve
serve(Library(Path(sys.argv[1])), "127.0.0.1", 0, lambda link: print(link, flush=True))
"""


@dataclass
class Running:
    process: subprocess.Popen
    link: str

    @property
    def port(self):
        return urlsplit(self.link).port

    @property
    def origin(self):
        return f"http://127.0.0.1:{self.port}"


@pytest.fixture
def gate(library, photos):
    """Red in Lisbon, then red and blue in Kyoto. Returns the red one from Kyoto."""
    for name, colour, taken, at in [
        ("tram", "red", "2019-04-12T10:00:00", (38.7223, -9.1393)),
        ("gate", "red", "2023-10-06T23:30:00+09:00", (35.0116, 135.7681)),
        ("pond", "blue", "2023-10-07T09:00:00+09:00", (35.0116, 135.7681)),
    ]:
        photo(photos / f"{name}.jpg", picture=Image.new("RGB", (1800, 1200), colour), taken=taken, at=at)
    library.add(photos)
    return library.search("red in Kyoto").results[0]


@pytest.fixture
def app(library):
    return create_app(library)


@pytest.fixture
def token(library):
    return library.access.new_token("phone")


@pytest.fixture
def stranger(app):
    return app.test_client()


@pytest.fixture
def client(app, token):
    client = app.test_client()
    client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {token}"
    return client


@pytest.fixture
def owner(app, library):
    """The browser that opened the link of `memexqa serve`."""
    client = app.test_client()
    client.environ_base["HTTP_ORIGIN"] = "http://localhost"
    client.post("/api/v1/session", json={"code": library.access.new_code(owner=True), "name": "Laptop"})
    return client


@pytest.fixture
def running(library):
    """The library, served by waitress in a process of its own."""
    with subprocess.Popen([sys.executable, "-c", SERVE, library.path], stdout=subprocess.PIPE, text=True) as process:
        try:
            yield Running(process, process.stdout.readline().strip())
        finally:
            process.terminate()

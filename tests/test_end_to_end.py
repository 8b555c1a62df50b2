"""The real model, through the real command."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import sysconfig
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path

import pytest

from ingest.faces.weights import SFACE, YUNET
from memexqa.sample import make_sample
from tests import face_weights
from tests.conftest import ROOT
from vqe import sentences
from vqe.siglip.checkpoint import checkpoint

# Runs in every Python process that a command starts. It notes each use of the network, and refuses it.
WIRETAP = """
import os, sys

def tap(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"):
        print(event, arguments, file=open(os.environ["WIRETAP_LOG"], "a"))
        raise OSError("The network is off.")

sys.addaudithook(tap)
"""


@pytest.fixture
def attempts(tmp_path, monkeypatch):
    """The file in which the commands' attempts to connect are noted."""
    checkpoint(), sentences.PUBLISHED.folder()
    (tmp_path / "tap").mkdir()
    (tmp_path / "tap" / "sitecustomize.py").write_text(WIRETAP)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "tap"))
    monkeypatch.setenv("WIRETAP_LOG", str(log := tmp_path / "attempts"))
    for name in ("CI", "OPENVINO_TELEMETRY_OPTOUT", "HF_HUB_DISABLE_TELEMETRY"):
        monkeypatch.delenv(name, raising=False)
    return log


@pytest.fixture
def face_folder(tmp_path):
    face_weights.provide()
    (folder := tmp_path / "faces").mkdir()
    for network in (YUNET, SFACE):
        shutil.copy(network.cached(), folder)
    return folder


@pytest.mark.sqlite
def test_the_sample_is_converted_indexed_and_asked_without_a_connection(
    command, face_folder, attempts, tmp_path, monkeypatch
):
    monkeypatch.setenv("MEMEXQA_FACE_WEIGHTS", str(face_folder))
    monkeypatch.setenv("MEMEXQA_CACHE", str(tmp_path / "cache"))
    _, photos = make_sample()
    assert "Preparing the picture model" in command("add", photos).stderr
    expected = {
        "When did I last see a cat?": str(date.today() - timedelta(12)),
        "Where did we have coffee?": "Lisbon, Portugal",
        "How long were we in Florida?": 4,
        "Did we see a rocket on a launch pad?": True,
        "When did we last see elephants?": None,
        "When did we last see a quokka?": None,
    }
    answers = command("ask", "-", "--json", stdin="\n".join(expected)).stdout.splitlines()
    assert [json.loads(answer)["value"] for answer in answers] == list(expected.values())
    passes = json.loads(command("status", "--json").stdout)["second_pass"]
    assert {step["step"] for step in passes if step["done"] and not step["waiting"]} == {"faces", "print"}
    assert json.loads(command("search", "print:segmentation", "--json").stdout)["total"] == 1
    assert not attempts.exists()
    with closing(sqlite3.connect(tmp_path / "library" / "catalog.sqlite")) as catalog:
        derived = """SELECT max(length(scores) + length(background)
            + (SELECT sum(length(vectors)) FROM embeddings WHERE embeddings.hash = detections.hash)) FROM detections"""
        assert catalog.execute(derived).fetchone()[0] <= 8192
    shutil.rmtree(tmp_path / "cache")


def test_without_a_network_or_the_model_there_is_one_clear_message(command, attempts, tmp_path, monkeypatch):
    monkeypatch.setenv("MEMEXQA_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    done = command("add", make_sample()[1], check=False)
    notice, error = [line for line in done.stderr.splitlines() if line.strip() and "Indexing" not in line]
    assert "1.5 GB" in notice and error.startswith("Error: The picture model") and done.returncode == 1
    assert "huggingface.co" in attempts.read_text()
    assert "could not be downloaded" in json.loads(command("status", "--json").stdout)["problem"]


def test_a_wheel_runs_the_same_job_outside_the_checkout(tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    (site,) = (tmp_path / "env").glob("lib/*/site-packages")
    shutil.unpack_archive(next(tmp_path.glob("*.whl")), site, "zip")
    # The dependencies, without the link from there to the checkout.
    (site / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    job = """
import memexqa, server
from memexqa.sample import make_sample
path, photos = make_sample()
library = memexqa.Library(path)
library.add(photos)
print(memexqa.__file__, library.search("cat").total, server.create_app(library).test_client().get("/").status_code)
"""
    python, environment = tmp_path / "env" / "bin" / "python", os.environ | {"PYTHONPATH": ""}
    source, *results = subprocess.check_output([python, "-c", job], cwd=tmp_path, env=environment, text=True).split()
    assert Path(source).is_relative_to(site) and results == ["1", "200"]
    assert not (site / "alembic").exists()


def test_download_names_each_model_that_it_cannot_fetch(command, attempts, tmp_path, monkeypatch):
    monkeypatch.setenv("MEMEXQA_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    done = command("download", check=False)
    assert done.stderr.count("could not be downloaded") == 8 and done.returncode == 1

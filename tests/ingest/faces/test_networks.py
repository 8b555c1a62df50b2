import numpy as np
import pytest
from PIL import Image, ImageOps
from skimage import data

from ingest.faces import overlap
from ingest.faces.sface import SFace
from ingest.faces.weights import FOLDER_VARIABLE, YUNET
from memexqa.indexing.faces.grouping import ALIKE
from tests import face_weights
from vqe.models import ModelUnavailable

ASTRONAUT = Image.fromarray(data.astronaut())


@pytest.fixture(scope="module")
def faces():
    face_weights.provide()
    return lambda image: SFace().faces(np.asarray(image.convert("RGB")))


def test_a_portrait_has_one_face_where_it_is(faces):
    (face,) = faces(ASTRONAUT)
    assert overlap(face.box, (0.34, 0.12, 0.53, 0.35)) > 0.7


@pytest.mark.parametrize(
    "change",
    [
        lambda image: ImageOps.mirror(image).rotate(15),
        lambda image: image.crop((130, 20, 330, 230)).resize((1520, 1600)),
        lambda image: ImageOps.expand(image.resize((256, 256)), (700, 450, 644, 494), "grey"),
    ],
    ids=["mirrored and tilted", "close-up", "far away"],
)
def test_a_face_is_known_again(faces, change):
    (again,) = faces(change(ASTRONAUT))
    assert again.vector @ faces(ASTRONAUT)[0].vector > 0.75


def test_two_people_are_not_alike(faces):
    other = ImageOps.expand(Image.fromarray((255 * data.lfw_subset()[1]).astype(np.uint8)).resize((100, 100)), 60)
    (stranger,) = faces(other)
    assert stranger.vector @ faces(ASTRONAUT)[0].vector < ALIKE - 0.1


def test_pictures_without_people_have_no_faces(faces):
    assert faces(Image.fromarray(data.coffee())) == faces(Image.new("RGB", (1600, 1))) == []


def test_a_chosen_folder_must_hold_the_published_file(tmp_path, monkeypatch):
    monkeypatch.setenv("MEMEXQA_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    with pytest.raises(ModelUnavailable, match="Cannot read the face detector"):
        YUNET.cached()
    (tmp_path / YUNET.file).write_text("version https://git-lfs.github.com/spec/v1")
    with pytest.raises(ModelUnavailable, match="is not the file that opencv/face_detection_yunet publishes"):
        YUNET.cached()

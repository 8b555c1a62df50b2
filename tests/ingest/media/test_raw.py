import io

import numpy as np
import pytest
from PIL import Image

from ingest.media import read
from tests.ingest.media.looks import difference
from tests.makers import picture, raw

SENSOR = picture(1, (960, 640))


def resembles(pixels, expected):
    """Developing sets its own brightness, so only the pattern is compared."""
    return np.corrcoef(pixels.ravel(), np.asarray(expected.resize((224, 224))).ravel())[0, 1] > 0.9


@pytest.mark.parametrize(("orientation", "degrees"), [(1, 0), (3, 180), (6, 270), (8, 90)])
def test_a_raw_is_upright_at_its_true_size_with_or_without_a_preview(tmp_path, orientation, degrees):
    preview = picture(2, (480, 320))
    developed = read(str(raw(tmp_path / "a.dng", picture=SENSOR, orientation=orientation)))
    previewed = read(str(raw(tmp_path / "b.dng", picture=SENSOR, orientation=orientation, preview=preview)))

    assert resembles(developed.pixels, SENSOR.rotate(degrees, expand=True))
    assert difference(previewed.pixels, preview.rotate(degrees, expand=True)) < 5
    for facts in (developed.facts, previewed.facts):
        assert (facts.width, facts.height) == SENSOR.rotate(degrees, expand=True).size
        assert (facts.raw, facts.camera) == (True, "Example One")
        assert facts.claims.stamps[0].time == "2020-05-06T10:00:00"


def test_a_preview_saved_upright_is_not_turned_again(tmp_path):
    preview = picture(2, (320, 480))
    decoded = read(str(raw(tmp_path / "a.dng", picture=SENSOR, orientation=6, preview=preview)))
    assert difference(decoded.pixels, preview) < 5


def test_a_preview_cropped_in_the_camera_is_not_stretched(tmp_path):
    decoded = read(str(raw(tmp_path / "a.dng", picture=SENSOR, preview=picture(2, (640, 360)))))
    assert Image.open(io.BytesIO(decoded.thumbnail)).size == (400, 225)


def test_a_preview_too_small_is_passed_over(tmp_path):
    decoded = read(str(raw(tmp_path / "a.dng", picture=SENSOR, preview=picture(2, (160, 120)))))
    assert resembles(decoded.pixels, SENSOR)

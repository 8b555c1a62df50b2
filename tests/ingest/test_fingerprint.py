import io
import itertools
import subprocess
import sys

import pytest
from PIL import Image, ImageOps

from ingest.fingerprint import alike, fingerprint
from tests.makers import picture


def recompressed(image, scale, quality):
    ImageOps.scale(image, scale).save(out := io.BytesIO(), "JPEG", quality=quality)
    return Image.open(out)


@pytest.mark.parametrize(("scale", "quality"), [(1, 30), (0.5, 60), (2, 90)])
def test_a_recompressed_or_resized_copy_is_alike(scale, quality):
    for image in [*map(picture, range(20)), Image.new("RGB", (320, 240), "teal")]:
        assert alike(fingerprint(image), fingerprint(recompressed(image, scale, quality)))


def test_different_pictures_and_flat_colours_are_not_alike():
    flat = [Image.new("RGB", (64, 48), colour) for colour in ("red", "green", "blue", "black", "white", "grey")]
    prints = map(fingerprint, [*map(picture, range(60)), ImageOps.mirror(picture(0)), *flat])
    assert not any(alike(a, b) for a, b in itertools.combinations(prints, 2))


def test_a_missing_fingerprint_is_like_nothing():
    assert not alike("", "")
    assert not alike(fingerprint(picture()), "")


def test_comparing_imports_nothing_heavy():
    code = "import sys, ingest.fingerprint, ingest.formats; print({'numpy', 'PIL'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"

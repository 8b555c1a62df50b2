"""A small library to try MemexQA on: scikit-image's free pictures, with made-up dates and places."""

from datetime import date, timedelta
from pathlib import Path

from PIL import Image
from PIL.ExifTags import GPS, IFD, Base
from skimage import data

from memexqa.catalog.store import prepare
from memexqa.locations import SAMPLE_MARK, sample_library

HOME, LISBON, FLORIDA, ROME = (55.953, -3.188), (38.712, -9.139), (28.612, -80.808), (41.893, 12.483)
# The picture, how many days ago, and where.
PICTURES = (
    ("chelsea", 12, HOME),
    ("grass", 60, HOME),
    ("coffee", 131, LISBON),
    ("camera", 132, LISBON),
    ("brick", 134, LISBON),
    ("page", 190, HOME),
    ("motorcycle", 260, HOME),
    ("rocket", 402, FLORIDA),
    ("astronaut", 403, FLORIDA),
    ("hubble_deep_field", 405, FLORIDA),
    ("moon", 470, HOME),
    ("coins", 610, ROME),
    ("gravel", 612, ROME),
    ("clock", 700, HOME),
)


def make_sample() -> tuple[Path, Path]:
    """The sample's library and its folder of photos, which are written if they are missing."""
    library = sample_library()
    prepare(library)
    (library / SAMPLE_MARK).touch()
    (folder := library / "photos").mkdir(exist_ok=True)
    for number, (name, days_ago, (latitude, longitude)) in enumerate(PICTURES, 1):
        if not (path := folder / f"sample-{number:02}.jpg").exists():
            exif = Image.Exif()
            exif.get_ifd(IFD.Exif)[Base.DateTimeOriginal] = f"{date.today() - timedelta(days_ago):%Y:%m:%d} 11:30:00"
            exif.get_ifd(IFD.GPSInfo).update(
                {
                    GPS.GPSLatitudeRef: "NS"[latitude < 0],
                    GPS.GPSLatitude: (abs(latitude), 0, 0),
                    GPS.GPSLongitudeRef: "EW"[longitude < 0],
                    GPS.GPSLongitude: (abs(longitude), 0, 0),
                }
            )
            pixels = data.stereo_motorcycle()[0] if name == "motorcycle" else getattr(data, name)()
            Image.fromarray(pixels).convert("RGB").save(path, quality=92, exif=exif)
    return library, folder

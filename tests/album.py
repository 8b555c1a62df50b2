"""A family's small library with known answers, for the stand-in model: red is an apple, yellow a banana."""

from datetime import date, timedelta
from itertools import count

from PIL import Image

from tests.makers import photo
from tests.stand_in import COLOURS

LEEDS, PORTO, SINTRA, LISBON = (53.7997, -1.5492), (41.1496, -8.6110), (38.7980, -9.3880), (38.7139, -9.1394)
OSAKA, NICE, READING = (34.6937, 135.5023), (43.7031, 7.2661), (51.4551, -0.9787)
SAN_FRANCISCO = (37.7749, -122.4194)
LAST_YEAR = date.today().year - 1
_serial = count()


def shot(folder, taken="2020-05-06T10:00", colour="grey", at=None, name=None, **more):
    """A plain picture. One corner's pixel and the comment keep its bytes apart from every other's."""
    number = next(_serial)
    picture = Image.new("RGB", (224, 224), COLOURS[colour])
    path = folder / (name or f"p{number}.jpg")
    return photo(path, picture=picture, taken=taken and f"{taken}:00", at=at, comment=str(number), **more)


def fill(folder):
    for month in range(1, 13):
        shot(folder, f"2021-{month:02}-02T09:00", at=LEEDS)
    shot(folder, "2021-02-14T12:00", "red", LEEDS, people=["Rose Adler"])
    shot(folder, "2021-02-14T12:05", "red", LEEDS, people=["Rose Adler"])
    shot(folder, "2021-02-14T19:30", "red", LEEDS)
    # Lisbon, with a day out in Sintra
    shot(folder, "2021-04-10T10:00", at=LISBON, people=["Ivo"])
    shot(folder, "2021-04-11T10:00", "yellow", SINTRA, people=["Ivo", "May"])
    shot(folder, "2021-04-13T18:00", "red", LISBON, people=["Ivo", "Rose Adler"])
    shot(folder, "2021-07-20T10:00", "blue", NICE, people=["May"])
    shot(folder, "2021-07-22T10:00", "blue", NICE)
    shot(folder, "2021-10-08T10:00", "yellow", OSAKA, people=["Ivo"])
    shot(folder, "2021-10-15T10:00", "green", OSAKA, description="Lunch at Harukoma")
    shot(folder, "2022-03-05T10:00", at=LISBON)
    shot(folder, "2022-03-06T10:00", at=LISBON, people=["May"])
    shot(folder, "2022-04-02T10:00", at=LEEDS)
    shot(folder / "Italy trip", "2019-06-01T10:00", "white")
    shot(folder, f"{LAST_YEAR}-07-15T10:00", "green", LEEDS, people=["Ivo"])


def fill_life(folder):
    """A life with events, whose captions name what the stand-in model cannot see."""
    for month in range(1, 13):
        shot(folder, f"2013-{month:02}-03T09:00", at=LEEDS)
        shot(folder, f"2019-{month:02}-01T09:00", at=LEEDS, people=["Ana"] * (month < 3))
    shot(folder, "2013-07-12T14:00", at=READING, people=["Tom Lind"], description="Graduation ceremony at Town Hall")
    shot(folder, "2013-07-12T15:00", at=READING, people=["Tom Lind", "Ana"], description="Town Hall steps")
    shot(folder, "2013-11-20T14:00", at=LEEDS, people=["Tom Okafor"], description="Graduation ceremony")
    shot(folder, "2018-06-10T10:00", "green", LEEDS, people=["Maya"], description="Hiking on the moor")
    shot(folder, "2018-06-10T12:00", at=LEEDS, description="Our dog Rex asleep")
    for hour in (12, 14, 16):
        shot(folder, f"2019-05-18T{hour}:00", "white", PORTO, people=["Tom Okafor"], description="The wedding")
    shot(folder, "2019-05-19T11:00", "yellow", PORTO, people=["Maya", "Ana"], description="Picnic")
    shot(folder, "2019-05-19T12:00", "yellow", people=["Rose"], description="Picnic")
    shot(folder, "2019-07-06T10:00", "green", NICE, people=["Ana"], description="Hiking above the bay")
    shot(folder, "2019-08-10T18:00", at=SAN_FRANCISCO, description="Our room at the Seagull Hotel")
    shot(folder, "2019-08-15T10:00", "red", SAN_FRANCISCO, people=["Maya"])
    shot(folder, "2019-10-12T10:00", "green", LEEDS, people=["Rose"], description="Hiking in the dales")
    shot(folder, "2019-10-12T17:00", at=LEEDS, people=["Maya"])
    shot(folder, "2019-11-08T18:00", at=SAN_FRANCISCO, description="The lobby of the Fairmont Hotel")
    shot(folder, "2019-11-10T10:00", "blue", SAN_FRANCISCO)
    shot(folder, "2019-12-05T10:00", "red", name="Screenshot 1.jpg", description="Cheap flights in Osaka")
    monday = date.today() - timedelta(date.today().weekday() + 7)
    for day, time in ((0, "19:00"), (0, "19:10"), (3, "13:00"), (-9, "13:00")):
        shot(folder, f"{monday + timedelta(day)}T{time}", at=LEEDS, description="Sushi")

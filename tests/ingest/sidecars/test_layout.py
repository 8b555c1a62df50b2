import pytest

from ingest.sidecars import neighbourhood

YEAR = "Google Photos/Photos from 2022"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (f"takeout-003/Takeout/{YEAR}", f"takeout-004/Takeout/{YEAR}"),
        (f"Takeout/{YEAR}", f"Takeout 2/{YEAR}"),
        (f"Takeout (1)/{YEAR}", f"takeout-002/Takeout/{YEAR}"),
        (f"takeout-20240301T101500Z-001/Takeout/{YEAR}", f"takeout-20240301T101501Z-3-012/Takeout/{YEAR}"),
        (f"part1/{YEAR}", f"Part 2/{YEAR}"),
        (f"1/Takeout/{YEAR}", f"2/Takeout/{YEAR}"),
        (f"ana-001/Takeout/{YEAR}", f"ana-002/Takeout/{YEAR}"),
        ("Takeout1/Google\xa0Фото/Été", "Takeout2/Google\xa0Фото/E\u0301te\u0301"),
        ("Takeout1/صور Google/Trip", "Takeout2/صور Google/Trip"),
        ("iCloud Photos Part 1 of 2/Albums", "iCloud Photos Part 2 of 2/Photos"),
        ("iCloud-Fotos Teil 1 von 12/Alben", "iCloud-Fotos Teil 11 von 12/Fotos/more"),
        ("iCloud Photos/Albums", "iCloud Photos 2/Photos"),
        ("takeout/from Apple/Albums", "takeout/from Apple/Photos"),
    ],
)
def test_parts_of_one_export_are_neighbours(one, other):
    assert neighbourhood(f"/Home/{one}") == neighbourhood(f"/Home/{other}")


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("2019", "2020"),
        ("trip 1", "trip 2"),
        ("2019/01/Photos", "2019/02/Photos"),
        ("iCloud Photos/2019/01", "iCloud Photos/2019/02"),
        (f"Takeout/{YEAR}", "Takeout/Google Photos/Photos from 2023"),
        ("Takeout/Google Photos/Takeout 1", "Takeout/Google Photos/Takeout 2"),
        (f"ana/Takeout/{YEAR}", f"ben/Takeout/{YEAR}"),
        (f"user1/Takeout/{YEAR}", f"user2/Takeout/{YEAR}"),
        (f"takeout-ana-001/Takeout/{YEAR}", f"takeout-ben-002/Takeout/{YEAR}"),
        (f"takeout-20240301T101500Z-001/Takeout/{YEAR}", f"takeout-20240301T184200Z-001/Takeout/{YEAR}"),
        ("ana/iCloud Photos Part 1 of 2/Albums", "ben/iCloud Photos Part 2 of 2/Photos"),
        ("iCloud Photos Part 1 of 2/Albums", "iCloud Photos Part 2 of 3/Photos"),
    ],
)
def test_other_folders_and_other_peoples_exports_are_not(one, other):
    assert neighbourhood(f"/home/{one}") != neighbourhood(f"/home/{other}")


def test_a_name_that_is_not_unicode_gives_a_key_that_can_be_stored():
    assert neighbourhood("/home/caf\udce9").encode() != neighbourhood("/home/caf\udce8").encode()

"""The expected places are model-labelled."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from ingest.places import distance_km, place_at, zone_at
from ingest.record import Place


@pytest.mark.parametrize(
    ("position", "city"),
    [
        ((48.8867, 2.3431), "Paris"),  # Montmartre
        ((51.4769, -0.0005), "London"),  # Greenwich
        ((35.7148, 139.7967), "Tokyo"),  # Asakusa
        ((40.6602, -73.969), "New York"),  # Brooklyn
        ((-33.8915, 151.2767), "Sydney"),  # Bondi
        ((-23.5874, -46.6576), "São Paulo"),
        ((19.355, -99.1624), "Mexico City"),  # Coyoacán
        ((40.9906, 29.0254), "Istanbul"),  # Kadıköy
        ((13.7999, 100.5505), "Bangkok"),
        ((52.5209, 13.2957), "Berlin"),  # Charlottenburg
        ((42.3381, -71.0476), "Boston"),  # South Boston
    ],
)
def test_a_district_has_its_citys_name(position, city):
    assert place_at(position).city == city


@pytest.mark.parametrize(
    ("position", "city"),
    [
        ((37.8044, -122.2712), "Oakland"),
        ((48.8049, 2.1204), "Versailles"),
        ((35.4437, 139.638), "Yokohama"),
        ((42.3736, -71.1097), "Cambridge"),
        ((40.7178, -74.0631), "Jersey City"),
        ((34.1478, -118.1445), "Pasadena"),
        ((46.0207, 7.7491), "Zermatt"),
        ((47.5622, 13.6493), "Hallstatt"),
        ((51.1784, -115.5708), "Banff"),
    ],
)
def test_neighbours_and_small_towns_keep_their_names(position, city):
    assert place_at(position).city == city


def test_names_are_the_common_english_ones():
    assert place_at((43.7696, 11.2558)) == Place("Florence", "Tuscany", "Italy", "IT")
    assert place_at((37.5665, 126.978)) == Place("Seoul", "Seoul", "South Korea", "KR")
    assert place_at((52.3676, 4.9041)) == Place("Amsterdam", "North Holland", "Netherlands", "NL")


@pytest.mark.parametrize(
    ("position", "code"),
    [((31.752, -106.487), "US"), ((31.74, -106.487), "MX"), ((48.572, 7.815), "DE"), ((48.572, 7.79), "FR")],
)
def test_the_border_decides_the_country(position, code):
    assert place_at(position).country_code == code


@pytest.mark.parametrize(("position", "country"), [((21.03, 105.85), "Vietnam"), ((42.66, 21.16), "Kosovo")])
def test_a_country_may_use_anothers_time_zone(position, country):
    assert place_at(position).country == country


def test_wilderness_has_a_country_but_no_city():
    assert place_at((-2.33, 34.83)) == Place(None, "Mara", "Tanzania", "TZ")
    assert place_at((-80, 10)) == Place(None, None, "Antarctica", "AQ")


def test_the_open_sea_has_a_zone_but_no_place():
    assert place_at((0, -30)) is None
    assert zone_at((0, -30)).key == "Etc/GMT+2"


def test_zone_follows_the_position():
    assert zone_at((35.68, 139.77)).key == "Asia/Tokyo"


def test_distance_is_along_the_surface():
    assert distance_km((0, 179.5), (0, -179.5)) == pytest.approx(111.2, abs=0.1)
    assert distance_km((90, 0), (-90, 0)) == pytest.approx(20015, abs=1)


def test_threads_get_the_same_answers():
    positions = [(40 + step / 20, step / 10) for step in range(200)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(place_at, positions)) == list(map(place_at, positions))

import pytest

from ingest.places import find, place_at


@pytest.mark.parametrize(
    ("words", "level", "name"),
    [
        ("SAO PAULO", "city", "São Paulo"),
        ("Lisboa", "city", "Lisbon"),
        ("München", "city", "Munich"),
        ("Roma", "city", "Rome"),
        ("Venezia", "city", "Venice"),
        ("Köln", "city", "Cologne"),
        ("Saigon", "city", "Ho Chi Minh City"),
        ("Bombay", "city", "Mumbai"),
        ("nyc", "city", "New York"),
        ("New York", "city", "New York"),
        ("SF", "city", "San Francisco"),
        ("Washington, D.C.", "city", "Washington"),
        ("st petersburg", "city", "Saint Petersburg"),
        ("Saint Louis", "city", "St. Louis"),
        ("England", "region", "England"),
        ("Toscana", "region", "Tuscany"),
        ("U.S.A.", "country", "United States"),
        ("US", "country", "United States"),
        ("the UK", "country", "United Kingdom"),
        ("Holland", "country", "Netherlands"),
        ("Czech Republic", "country", "Czechia"),
        ("Europe", "continent", "Europe"),
    ],
)
def test_the_likeliest_place_comes_first(words, level, name):
    best = find(words)[0]
    assert (best.level, best.name) == (level, name)


@pytest.mark.parametrize("words", ["Paris, Texas", "paris texas", "Paris, TX", "Paris, Texas, USA"])
def test_a_region_or_country_narrows_a_name(words):
    assert [(place.name, place.region) for place in find(words)] == [("Paris", "Texas")]


@pytest.mark.parametrize("words", ["", "?", "us", "the", "lime", "lion", "gold", "hang", "Kyoto, France", "usa " * 500])
def test_other_words_are_no_place(words):
    assert find(words) == []


def test_a_district_gives_its_city_and_its_own_position():
    brooklyn = find("Brooklyn")[0]
    assert (brooklyn.name, brooklyn.district) == ("New York", "Brooklyn")
    assert brooklyn.position != find("New York")[0].position


def test_a_continent_lists_its_countries():
    codes = find("Europe")[0].country_codes
    assert "PT" in codes
    assert "JP" not in codes


@pytest.mark.parametrize("words", ["Kyoto, Japan", "Cologne", "NYC", "Zermatt", "Busan", "Brooklyn"])
def test_names_are_spelled_as_for_positions(words):
    named = find(words)[0]
    place = place_at(named.position)
    assert (named.name, named.region, named.country) == (place.city, place.region, place.country)

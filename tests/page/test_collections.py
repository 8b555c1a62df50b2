from datetime import date

from playwright.sync_api import expect


def test_every_collection_leads_to_its_photos(app, library):
    library.albums.create("Reds", [item.id for item in library.search("red").results])
    app.go("explore")
    app.check_access()
    for route, name in [
        ("people", "Tom Becker"),
        ("places", "Kyoto"),
        ("trips", "Kyoto"),
        ("albums", "Reds"),
        ("concepts", "Apple"),
    ]:
        app.go(route)
        card = app.page.locator(".card", has_text=name)
        expect(card).to_contain_text("2 items")
        app.check_access()
        card.click()
        expect(app.page.get_by_role("heading", level=1)).to_contain_text(name)
        expect(app.tiles).to_have_count(2)

    app.go(f"memories?day=2020-{date.today():%m-%d}")
    expect(app.page.get_by_role("heading", name="8 years ago")).to_be_visible()
    app.check_access()
    app.go("places")
    app.page.get_by_role("group", name="Map").get_by_title("Kyoto").press("Enter")
    expect(app.tiles).to_have_count(2)


def test_a_face_is_named_and_a_wrong_one_corrected(desktop, library):
    app = desktop
    app.go("photos")
    app.tile("Apr 15, 2021").click()
    app.details().get_by_role("button", name="Add name").click()
    app.submit("Name", "Ada")
    expect(app.details().get_by_role("button", name="Ada")).to_be_visible()
    assert library.search("person:Ada").total == 2

    app.go("people")
    app.page.get_by_role("link", name="Ada").click()
    app.page.get_by_role("link", name="Faces").click()
    app.button("Correct").first.click()
    app.check_access()
    app.button("This is not Ada").click()
    expect(app.button("Correct")).to_have_count(1)
    assert library.search("person:Ada").total == 1

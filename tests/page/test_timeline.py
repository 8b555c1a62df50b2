import re
import zipfile
from collections import Counter
from datetime import date, timedelta
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect

from tests.page.driving import ITEMS

A_DAY = 100
DAYS = [str(date(2026, 12, 31) - timedelta(n)) for n in range(10_000)]


def serve_a_million(page):
    """A timeline that would be over 30 million pixels tall, on either screen."""

    def tiles(route):
        query = dict(parse_qsl(urlsplit(route.request.url).query))
        start, limit = int(query.get("cursor", 0)), int(query["limit"])
        found = [(day, n) for day in DAYS if query["first"] <= day <= query["last"] for n in range(A_DAY)]
        listed = [
            {"id": f"{day}-{n}", "kind": "photo", "width": 4, "height": 2 + n % 4, "taken_at": f"{day}T12:00:00"}
            for day, n in found[start : start + limit]
        ]
        route.fulfill(json={"tiles": listed, "next": str(start + limit) if start + limit < len(found) else None})

    months = [{"month": month, "count": days * A_DAY} for month, days in Counter(day[:7] for day in DAYS).items()]
    page.route("**/timeline/months", lambda route: route.fulfill(json={"total": A_DAY * len(DAYS), "months": months}))
    page.route("**/timeline?*", tiles)
    page.route("**/thumbnail", lambda route: route.fulfill(body=""))


def test_a_million_items_can_be_scrubbed_and_scrolled_to_the_last(app):
    serve_a_million(app.page)
    app.go("photos")
    scrubber = app.page.get_by_role("slider", name="Date")
    expect(scrubber).to_have_attribute("aria-valuetext", "Dec 2026")
    rights = app.tiles.evaluate_all("tiles => tiles.map((tile) => tile.getBoundingClientRect().right)")
    assert Counter(rights)[max(rights)] > 4, "full rows end at one edge"

    scrubber.press("PageDown")
    expect(scrubber).to_have_attribute("aria-valuetext", "Dec 2025")
    expect(app.heading("Wed, Dec 31, 2025")).to_be_in_viewport()
    scrubber.click()
    expect(scrubber).to_have_attribute("aria-valuetext", re.compile("2013"))
    expect(app.tile(re.compile("2013")).first).to_be_attached()

    app.page.locator(".scroller").press("End")
    expect(app.page.locator(f"[data-id='{DAYS[-1]}-{A_DAY - 1}']")).to_be_in_viewport()
    assert app.tiles.count() < 200
    app.check_access()


def test_a_selection_is_saved_as_an_album_downloaded_corrected_and_hidden(desktop, library):
    app, page = desktop, desktop.page

    def select_the_first_two():
        app.tile("Oct 7, 2023").hover()
        page.get_by_role("checkbox", name="Select", exact=True).first.click()
        app.tile("Oct 6, 2023").click(modifiers=["Shift"])
        expect(page.get_by_role("toolbar")).to_contain_text("2 selected")

    app.go("photos")
    select_the_first_two()
    app.check_access()
    app.button("Add to album").click()
    app.submit("New album", "Japan & back")
    app.button("View").click()
    expect(app.heading("Japan & back")).to_be_visible()

    select_the_first_two()
    with page.expect_download() as download:
        app.button("Download").click()
    assert sorted(zipfile.ZipFile(download.value.path()).namelist()) == ["gate.jpg", "pond.jpg"]

    select_the_first_two()
    app.choose("Change place")
    app.submit("Place", "Osaka")
    assert library.search("place:Osaka").total == 2

    select_the_first_two()
    app.choose("Select all")
    app.button("Hide").click()
    expect(app.tiles).to_have_count(0)
    app.button("Undo").click()
    expect(app.tiles).to_have_count(2)

    app.choose("Delete album", menu="Album options")
    app.button("Delete").click()
    expect(app.heading("No albums yet")).to_be_visible()
    assert library.status().items == ITEMS


def test_a_long_press_selects_on_a_phone(phone):
    phone.go("photos")
    box = phone.tiles.first.bounding_box()
    touch = phone.page.context.new_cdp_session(phone.page)
    touch.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [{"x": 80, "y": box["y"] + 60}]})
    expect(phone.page.get_by_role("toolbar")).to_contain_text("1 selected")
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    phone.tiles.nth(1).tap()
    expect(phone.page.get_by_role("toolbar")).to_contain_text("2 selected")
    phone.check_access()


def test_a_page_that_fails_to_load_can_be_tried_again(desktop):
    desktop.page.route("**/months", lambda route: route.fulfill(status=503, json={"error": "Drive away."}), times=1)
    desktop.go("photos")
    expect(desktop.page.get_by_role("alert")).to_contain_text("Drive away.")
    assert "503" in desktop.errors.pop()
    desktop.button("Try again").click()
    expect(desktop.tiles.first).to_be_visible()

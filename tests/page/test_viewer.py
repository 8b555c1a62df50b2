import re
from pathlib import Path

from playwright.sync_api import expect

from tests.page.driving import MARKUP


def test_the_viewer_works_by_keyboard_and_corrects_an_item(desktop, library):
    app, keys = desktop, desktop.page.keyboard
    app.go("photos")
    app.tiles.first.focus()
    keys.press("Enter")
    expect(app.details()).to_contain_text("pond.jpg")
    keys.press("ArrowRight")
    expect(app.details()).to_contain_text("Friday, October 6, 2023")
    expect(app.viewer.get_by_role("img", name="Photo")).to_have_js_property("naturalWidth", 1600)
    app.check_access()
    with app.page.expect_download() as download:
        app.viewer.get_by_role("link", name="Download").click()
    gate = library.search("red in Kyoto").results[0]
    assert download.value.path().read_bytes() == Path(gate.path).read_bytes()

    app.button("Change place").click()
    app.sheet.get_by_label("Place").fill("Xyzzyville")
    keys.press("Enter")
    expect(app.sheet.get_by_role("alert")).to_contain_text("Xyzzyville")
    assert "400" in app.errors.pop()
    app.check_access()
    keys.press("Escape")
    app.button("Change date").click()
    app.submit("Date and time", "2023-10-05T08:00")
    expect(app.details()).to_contain_text("Thursday, October 5, 2023")

    keys.press("Escape")
    expect(app.tile("Oct 5, 2023")).to_be_focused()
    keys.press("ArrowLeft")
    expect(app.tile("Oct 7, 2023")).to_be_focused()
    keys.press("x")
    expect(app.page.get_by_role("toolbar")).to_contain_text("1 selected")


def test_the_viewer_works_by_swipe_and_back_closes_it(phone):
    phone.go("photos")
    phone.tiles.first.tap()
    expect(phone.viewer).to_contain_text("Oct 7, 2023")
    phone.swipe((300, 400), (100, 400))
    expect(phone.viewer).to_contain_text("Oct 6, 2023")
    phone.swipe((200, 500), (200, 300))
    expect(phone.viewer).to_contain_text("gate.jpg")
    phone.check_access()
    phone.page.go_back()
    expect(phone.viewer).to_have_count(0)
    expect(phone.heading("Photos")).to_be_visible()


def test_heic_raw_and_every_video_show_with_what_is_said_and_printed(desktop):
    app, keys = desktop, desktop.page.keyboard
    app.go("photos")
    app.tile("Jun 1, 2020").click()
    for name in ("lawn.heic", "wall.dng"):
        expect(app.details()).to_contain_text(name)
        expect(app.viewer.get_by_role("img", name="Photo")).to_have_class(re.compile("loaded"))
        keys.press("ArrowRight")

    app.viewer.get_by_role("button", name="Happy birthday").click()
    assert app.page.locator("video").evaluate("video => video.currentTime") >= 6
    app.check_access()

    app.button("Next").click()  # a camcorder's file, which no browser plays
    expect(app.page.locator("video")).to_have_js_property("videoWidth", 160)
    app.check_access()
    app.viewer.get_by_role("slider", name="Position").fill("6")
    expect(app.page.locator("video")).to_have_attribute("src", re.compile("start=6"))
    expect(app.page.locator("video")).to_have_js_property("ended", True)

    app.button("Next").click()
    expect(app.details()).to_contain_text("PRAZERES")


def test_a_video_starts_at_the_moment_found(desktop):
    desktop.go("search?q=black kind:video")
    desktop.tiles.first.click()
    desktop.page.wait_for_function("() => document.querySelector('video')?.played.length")
    assert desktop.page.locator("video").evaluate("video => video.played.start(0)") >= 3.5


def test_markup_in_captions_names_and_questions_stays_text(desktop):
    app = desktop
    app.go("photos?first=2011-01-01&last=2011-01-01")
    app.tiles.click()
    expect(app.details().get_by_text(MARKUP, exact=True)).to_have_count(3)
    app.details().get_by_role("link", name=MARKUP).first.click()
    expect(app.heading(MARKUP)).to_be_visible()
    app.go("settings")
    expect(app.page.get_by_text(f"broken {MARKUP}.jpg", exact=True)).to_be_visible()
    app.go("ask")
    expect(app.ask(MARKUP).get_by_role("heading", level=2)).to_have_text(MARKUP)
    expect(app.page.get_by_role("link", name=MARKUP)).to_be_visible()
    expect(app.page.locator("img[src=x]")).to_have_count(0)

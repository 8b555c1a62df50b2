"""The chat page in Chromium, against waitress and a real library."""

import os
import re
import shutil
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from tests.makers import photo, video

expect.set_options(timeout=60_000)  # a bound for slow machines, not a measure


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if chromium is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium) as browser:
        yield browser


@pytest.fixture
def console_errors():
    """A test that causes an error on purpose takes it off this list."""
    return []


@pytest.fixture
def page(browser, running, console_errors):
    requests = []
    # A zone far from the photos' shows whether dates keep to the photographer's clock.
    with browser.new_context(locale="en-US", timezone_id="Pacific/Auckland") as context:
        page = context.new_page()
        page.on("console", lambda message: console_errors.append(message.text) if message.type == "error" else None)
        page.on("pageerror", lambda error: console_errors.append(str(error)))
        page.on("request", lambda request: requests.append(request.url))
        yield page
    assert console_errors == []
    assert [url for url in requests if not url.startswith((f"{running.origin}/", "data:"))] == []


def ask(page, question):
    page.get_by_role("textbox", name="Ask about your photos").fill(question)
    page.keyboard.press("Enter")
    return page.get_by_role("article").last


@pytest.mark.parametrize("width", [1280, 360])
def test_the_link_signs_in_and_a_question_gets_its_photos(gate, page, running, width):
    page.set_viewport_size({"width": width, "height": 740})
    page.goto(running.link)
    turn = ask(page, "When did I last see red?")
    expect(turn.locator(".sentence")).to_contain_text("2023")
    tile = turn.get_by_role("button").first
    expect(tile).to_contain_text("Oct 6, 2023")
    expect(tile).to_contain_text("Kyoto, Japan")
    expect(tile.locator("img")).to_have_js_property("naturalWidth", 400)
    assert page.evaluate("document.documentElement.scrollWidth") == width
    assert page.url == f"{running.origin}/"
    assert page.evaluate("document.cookie") == ""

    page.reload()
    expect(page.get_by_role("button", name="3 items")).to_be_visible()
    expect(page.get_by_text("sample library")).to_be_hidden()


def test_a_typed_code_signs_in_until_signing_out(page, running, library, console_errors):
    page.goto(running.origin)
    page.get_by_label("One-time code").fill("WRONG")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("code")
    assert "404" in console_errors.pop()

    page.get_by_label("One-time code").fill(library.access.new_code())
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="No photos yet")).to_be_visible()
    page.get_by_role("button", name="0 items").click()
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_label("One-time code")).to_be_visible()


def test_the_viewer_works_by_keyboard_and_downloads_the_original(gate, page, running):
    page.goto(running.link)
    tile = ask(page, "photos from Kyoto").get_by_role("button").first
    tile.press("Enter")
    viewer = page.get_by_role("dialog")
    expect(viewer).to_contain_text("pond.jpg")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    expect(viewer).to_contain_text("2 of 2")
    expect(viewer).to_contain_text("gate.jpg")
    expect(viewer.locator("img")).to_have_js_property("naturalWidth", 1600)
    with page.expect_download() as download:
        viewer.get_by_role("link", name="Download").click()
    assert download.value.path().read_bytes() == Path(gate.path).read_bytes()
    page.keyboard.press("Escape")
    expect(viewer).to_be_hidden()
    expect(tile).to_be_focused()


def test_a_video_plays_in_the_viewer(library, photos, page, running):
    video(photos / "clip.mp4", picture=Image.new("RGB", (320, 240), "red"))
    library.add(photos)
    page.goto(running.link)
    ask(page, "red").get_by_role("button", name="Video").click()
    expect(page.locator("video")).to_have_js_property("ended", True)


def test_suggestions_come_from_the_library_and_have_answers(gate, page, running):
    page.goto(running.link)
    suggestions = page.get_by_role("list", name="Questions to try").get_by_role("button")
    expect(suggestions.first).to_have_text("When was I last in Kyoto?")
    for suggestion in suggestions.all():
        suggestion.click()
        expect(page.get_by_role("list", name="Evidence")).to_be_visible()
        page.get_by_role("button", name="New conversation").click()


def test_an_unknown_answer_has_a_look_of_its_own(gate, page, running):
    page.goto(running.link)
    turn = ask(page, "When was I last in Oslo?")
    expect(turn.locator(".unknown")).to_be_visible()
    expect(turn.locator("img")).to_have_count(0)


def test_a_failed_question_can_be_tried_again(gate, page, running, console_errors):
    page.goto(running.link)
    page.route("**/ask", lambda route: route.fulfill(status=503, json={"error": "No model yet."}), times=1)
    turn = ask(page, "red")
    expect(turn).to_contain_text("No model yet.")
    turn.get_by_role("button", name="Try again").click()
    expect(turn.locator("img")).to_have_count(2)
    assert "503" in console_errors.pop()


def test_markup_in_captions_names_and_questions_stays_text(library, photos, page, running):
    markup = "<img src=x onerror=alert(1)>"
    photo(photos / f"{markup}.jpg", description=markup, people=[markup])
    (photos / f"broken {markup}.jpg").write_text("no photo")
    library.add(photos)
    page.goto(running.link)
    page.get_by_role("button", name="1 skipped").click()
    expect(page.get_by_text(f"broken {markup}.jpg")).to_be_visible()
    page.keyboard.press("Escape")
    ask(page, "photos").get_by_role("button").click()
    expect(page.get_by_role("dialog").get_by_text(markup, exact=True)).to_have_count(2)
    page.keyboard.press("Escape")
    expect(ask(page, markup).get_by_role("heading")).to_have_text(markup)
    expect(page.locator("img[src=x]")).to_have_count(0)


def test_questions_are_answered_while_indexing_goes_on(gate, library, tmp_path, page, running):
    for number in range(40):
        photo(tmp_path / "more" / f"{number}.jpg", taken=f"2021-03-04T10:{number:02}:00")
    page.goto(running.link)
    expect(page.locator("#status")).to_have_text("3 items")
    library.add(tmp_path / "more", wait=False)
    with library.watching():
        expect(ask(page, "When was I last in Kyoto?").locator(".sentence")).to_contain_text("2023")
        expect(page.locator("#status")).to_have_text("43 items")
        turn = ask(page, "photos from 2021")
        expect(turn.locator("img")).to_have_count(8)
        turn.get_by_role("button", name=re.compile(r"Show \d+ more")).click()
        expect(turn.get_by_role("button").nth(8)).to_be_focused()


def test_the_page_follows_the_librarys_status(page, running):
    status = {"items": 5, "pending": 1200, "indexing": True, "problem": None, "sample": True, "skipped": []}
    status["folders"] = [{"path": "/mnt/nas", "online": False}]
    page.route("**/status", lambda route: route.fulfill(json=status))
    page.goto(running.link)
    expect(page.get_by_role("button", name="1,200 to index")).to_be_visible()
    expect(page.get_by_text("This is a sample library")).to_be_visible()
    expect(page.get_by_text("/mnt/nas is offline")).to_be_visible()
    status.update(indexing=False, problem="The disk is full.")
    expect(page.get_by_text("Indexing stopped. The disk is full.")).to_be_visible()

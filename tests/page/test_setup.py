import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.makers import photo, picture
from tests.page.driving import PHONE


@pytest.fixture
def link(stand_in, tmp_path, monkeypatch):
    """Of `memexqa serve` on an empty library."""
    monkeypatch.setenv("HOME", str(tmp_path))
    command = [Path(sys.executable).with_name("memexqa"), "serve", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().split()[-1]
        finally:
            process.terminate()


def test_a_first_run_needs_no_terminal(browser, link, visit, photos, tmp_path):
    for number in range(3):
        photo(photos / f"{number}.jpg", picture=picture(number), taken=f"2021-03-0{number + 1}T10:00:00")
    (photos / "torn.jpg").write_text("no photo")
    app = visit(link.partition("/#")[0], service_workers="allow")
    app.page.goto(link)
    app.button("Add a folder").click()
    assert "code" not in app.page.url
    assert app.page.evaluate("document.cookie") == ""
    app.button("photos").click()
    expect(app.sheet).to_contain_text("4 photos and videos")
    app.check_access()
    app.sheet.get_by_label("Folder", exact=True).fill(f"{photos}/")
    expect(app.sheet).not_to_contain_text("4 photos and videos")
    app.button("Look inside").click()
    expect(app.sheet).to_contain_text("4 photos and videos")
    app.button("Add this folder").click()
    expect(app.page.get_by_role("list", name="Latest photos").get_by_role("button")).to_have_count(3)

    app.page.get_by_role("link", name="Photos", exact=True).click()
    with app.page.expect_file_chooser() as chooser:
        app.button("Upload").click()
    chooser.value.set_files(photo(tmp_path / "new.jpg", picture=picture(9)))
    expect(app.tiles).to_have_count(4)

    app.page.get_by_role("link", name="Settings").click()
    expect(app.page.get_by_role("listitem").filter(has_text="torn.jpg")).to_be_visible()
    app.check_access()
    expect(app.page.get_by_role("listitem").filter(has_text="Part of the library")).to_be_visible()
    expect(app.page.get_by_role("button", name="Remove")).to_have_count(1)  # and not the uploads
    with app.page.expect_download() as download:
        app.page.get_by_role("link", name="Download the backup").click()
    with zipfile.ZipFile(download.value.path()) as backup:
        assert "new.jpg" in [Path(name).name for name in backup.namelist()]

    manifest = app.page.context.new_cdp_session(app.page).send("Page.getAppManifest")
    assert manifest["errors"] == []
    assert manifest["manifest"]["display"] == "kStandalone"
    app.page.evaluate("navigator.serviceWorker.ready")
    app.page.context.route("**/*", lambda route: route.abort())
    app.page.reload()
    expect(app.heading("MemexQA isn’t answering")).to_be_visible()
    app.errors[:] = [error for error in app.errors if "ERR_FAILED" not in error]


def test_progress_shows_the_time_left_and_why_it_stopped(phone):
    progress = {"items": 5, "pending": 1200, "indexing": True, "problem": None, "seconds_left": 240, "version": 1}
    phone.page.route("**/progress", lambda route: route.fulfill(json=progress))
    phone.go("settings")
    expect(phone.page.get_by_role("main")).to_contain_text("1,200 files to go · about 4 minutes left")
    phone.check_access()
    progress.update(indexing=False, problem="The disk is full.")
    expect(phone.page.get_by_role("main")).to_contain_text("The disk is full.")


def test_a_phone_is_paired_by_a_typed_code_and_signed_out(desktop, origin, visit):
    desktop.go("settings?tab=devices")
    desktop.button("Pair a device").click()
    expect(desktop.page.get_by_role("img", name="QR code")).to_be_visible()
    desktop.check_access()

    phone = visit(origin, PHONE, user_agent="iPhone Safari")
    phone.page.goto(f"{origin}/#/settings")
    phone.page.get_by_label("One-time code").fill("WRONG")
    phone.page.keyboard.press("Enter")
    expect(phone.page.get_by_role("alert")).to_contain_text("code")
    assert "404" in phone.errors.pop()
    phone.check_access()
    phone.page.get_by_label("One-time code").fill(desktop.page.get_by_label("One-time code").inner_text())
    phone.page.keyboard.press("Enter")
    expect(phone.heading("Folders")).to_be_visible()
    expect(phone.button("Add a folder")).to_have_count(0)
    expect(phone.heading("Backup and export")).to_have_count(0)

    desktop.button("Done").click()
    desktop.button("Sign out Safari on iPhone").click()
    desktop.button("Sign out", desktop.sheet).click()
    expect(desktop.page.get_by_text("Safari on iPhone")).to_have_count(0)
    phone.page.evaluate("location.hash = '#/photos'")
    expect(phone.heading("Sign in to your photos")).to_be_visible()
    phone.errors[:] = [error for error in phone.errors if "401" not in error]


def test_the_api_can_be_browsed_and_tried(desktop):
    desktop.page.goto(f"{desktop.origin}/api/v1/docs")
    desktop.page.locator("[data-path='/api/v1/progress']").click()
    desktop.button("Try it out").click()
    desktop.button("Execute").click()
    expect(desktop.page.locator(".live-responses-table")).to_contain_text('"items": 13')
    desktop.check_access()


def test_the_owner_is_told_the_way_back_before_signing_out(desktop):
    desktop.go("settings?tab=devices")
    desktop.button("Sign out").click()
    expect(desktop.sheet).to_contain_text("restart MemexQA")
    desktop.button("Sign out", desktop.sheet).click()
    expect(desktop.heading("Sign in to your photos")).to_be_visible()

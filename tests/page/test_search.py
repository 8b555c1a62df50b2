from playwright.sync_api import expect


def test_a_search_runs_as_it_is_typed_and_completes_names(app, library):
    app.go("photos")
    box = app.page.get_by_role("combobox", name="Search your photos")
    box.fill("red")
    expect(app.heading("“red”")).to_be_visible()
    expect(app.tiles).to_have_count(2)
    assert library.search_log.entries() == []

    box.press_sequentially(" in ky")
    expect(app.page.get_by_role("option", name="Kyoto")).to_be_visible()
    app.check_access()
    box.press("ArrowDown")
    box.press("Enter")
    expect(box).to_have_value("red in Kyoto")
    expect(app.heading("“red in Kyoto”")).to_be_visible()
    with app.page.expect_response("**/clicks"):
        app.tiles.click()
    expect(app.details()).to_contain_text("Found by")

    app.go("settings?tab=privacy")
    expect(app.page.get_by_role("listitem").filter(has_text="red in Kyoto")).to_contain_text("1 opened")
    app.check_access()
    app.button("Clear 1 search").click()
    app.button("Clear").click()
    expect(app.page.get_by_text("red in Kyoto")).to_have_count(0)
    with app.page.expect_response("**/searches"):
        app.page.get_by_role("switch", name="Search log").uncheck()
    assert not library.search_log.state().enabled


def test_results_are_sorted_refused_taught_and_likened(desktop, library):
    app = desktop
    app.go("search?q=(red OR")
    expect(app.heading("That search can’t be read")).to_be_visible()
    assert "400" in app.errors.pop()

    app.go("search?q=red")
    app.page.get_by_role("link", name="Newest").click()
    expect(app.page.locator(".day h2")).to_have_text(["Oct 6, 2023", "Apr 12, 2019"])
    app.tiles.first.click()
    app.page.get_by_role("link", name="More like this").click()
    expect(app.heading("More like this")).to_be_visible()
    expect(app.tile("Apr 12, 2019")).to_be_visible()

    app.page.go_back()
    expect(app.heading("“red”")).to_be_visible()
    app.tile("Apr 12, 2019").click()
    app.choose("Not “red”")
    expect(app.tiles).to_have_count(1)
    expect(app.details()).to_contain_text("gate.jpg")
    app.choose("Teach this")
    app.submit("Name", "torii")
    assert {lesson.name for lesson in library.lessons()} == {"red", "torii"}
    app.button("Find more").click()
    expect(app.heading("“torii”")).to_be_visible()
    expect(app.viewer).to_have_count(0)


def test_only_related_concepts_that_a_result_shows_are_offered(desktop):
    def relate(route):
        reply = route.fetch().json()
        reply["why"]["concepts"] = {"samosa": 0.9, "red wall": 0.5}
        route.fulfill(json=reply)

    desktop.page.route("**/search?*", relate)
    desktop.go("search?q=red")
    expect(desktop.page.get_by_role("group", name="How the search").get_by_role("link")).to_have_text(["red wall"])

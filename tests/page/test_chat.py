import json
import re

from playwright.sync_api import expect


def test_a_question_gets_its_sentence_timeline_and_evidence_and_is_kept(app):
    app.go("ask")
    expect(app.page.get_by_role("list", name="Questions to try").get_by_role("button").first).to_be_visible()
    app.check_access()
    turn = app.ask("When did I last see red?")
    expect(turn.locator(".sentence")).to_contain_text("2023")
    expect(turn.get_by_role("img", name="with Oct 6, 2023 marked")).to_be_visible()
    expect(turn.get_by_role("list", name="Evidence").locator("img").first).to_have_js_property("naturalWidth", 400)

    turn = app.ask("Where was that?")
    expect(turn.locator(".sentence")).to_contain_text("Kyoto")
    expect(turn.get_by_role("group", name="Map").locator("path[d^=M]").first).to_be_attached()
    app.check_access()

    app.button("New conversation").click()
    expect(app.heading("What would you like to remember?")).to_be_visible()
    if app.button("Earlier").is_visible():
        app.button("Earlier").click()
    app.page.get_by_role("link", name="When did I last see red?").click()
    expect(app.page.get_by_role("article")).to_have_count(2)
    expect(app.page.get_by_role("list", name="Evidence")).to_have_count(2)


def test_changing_or_removing_a_chip_asks_again(desktop):
    desktop.go("ask")
    turn = desktop.ask("When did I last see red in Kyoto?")
    turn.get_by_role("button", name="Change").filter(has_text="Kyoto").click()
    desktop.submit("Look for", "in Lisbon")
    expect(turn.locator(".sentence")).to_contain_text("2019")
    turn.get_by_role("button", name=re.compile("Remove.*Lisbon")).click()
    expect(turn.locator(".sentence")).to_contain_text("2023")

    turn = desktop.ask("How many photos did I take each year?")
    expect(turn.get_by_role("list", name="Counts over time")).to_contain_text("2021: 4")
    desktop.check_access()


def test_a_suggestion_has_an_answer_and_a_conversation_can_be_deleted(desktop, library):
    desktop.go("ask")
    desktop.page.get_by_role("list", name="Questions to try").get_by_role("button").first.click()
    expect(desktop.page.get_by_role("list", name="Evidence")).to_be_visible()
    expect(desktop.ask("When was I last in Oslo?").locator(".unknown")).to_be_visible()
    desktop.page.get_by_role("button", name="Delete").click()
    desktop.button("Delete").click()
    expect(desktop.page.get_by_text("Your conversations will be kept here.")).to_be_visible()
    assert library.conversations() == []


def test_a_slow_answer_shows_its_evidence_first_and_a_failed_one_can_be_tried_again(desktop):
    def evidence_only(route):
        answer = route.fetch().json()["answer"]
        route.fulfill(body=json.dumps({"evidence": answer["evidence"]}) + "\n")

    desktop.go("ask")
    desktop.page.route("**/ask/stream", lambda route: route.fulfill(body='{"error": "No model yet."}\n'), times=1)
    turn = desktop.ask("red")
    expect(turn).to_contain_text("No model yet.")
    desktop.page.route("**/ask/stream", evidence_only)
    desktop.button("Try again").click()
    expect(turn.get_by_role("list", name="Evidence").locator("img")).to_have_count(2)
    expect(turn.get_by_role("progressbar", name="Reading")).to_be_visible()

"""What the browser tests do to the app, in the owner's terms."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

DESKTOP = {"viewport": {"width": 1280, "height": 800}, "color_scheme": "light"}
PHONE = {"viewport": {"width": 360, "height": 740}, "color_scheme": "dark", "has_touch": True, "is_mobile": True}
MARKUP = "<img src=x onerror=alert(1)>"
ITEMS = 13

_FINDINGS = """async () => {
  const { violations } = await axe.run({ resultTypes: ["violations"], preload: false });
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
}"""


class App:
    def __init__(self, page, origin):
        self.page, self.origin = page, origin
        self.errors = []  # a test that causes one on purpose takes it off
        self.foreign_requests = []
        page.set_default_timeout(60_000)
        page.on("console", self._note_message)
        page.on("pageerror", lambda error: self.errors.append(error.stack or str(error)))
        page.on("request", self._note_request)
        self.tiles = page.locator(".tile .open")
        self.viewer = page.get_by_role("dialog", name="Viewer")
        self.sheet = page.locator("dialog.sheet")
        self.toast = page.locator(".toast")

    def _note_message(self, message):
        if message.type == "error":
            self.errors.append(f"{message.text} {message.location['url']}")

    def _note_request(self, request):
        if not request.url.startswith((f"{self.origin}/", "data:")):
            self.foreign_requests.append(request.url)

    def sign_in(self, library):
        body = {"code": library.access.new_code(owner=True), "name": "Laptop"}
        assert self.page.request.post(f"{self.origin}/api/v1/session", data=body).ok
        return self

    def go(self, route):
        self.page.goto(f"{self.origin}/#/{route}")
        expect(self.page.locator("main:not([aria-busy]) > *")).to_be_visible()

    def button(self, name, within=None):
        return (within or self.page).get_by_role("button", name=name, exact=True)

    def heading(self, name):
        return self.page.get_by_role("heading", name=name, exact=True)

    def tile(self, words):
        return self.page.get_by_role("button", name=words)

    def choose(self, entry, menu="More actions"):
        self.button(menu).last.click()
        self.page.get_by_role("menuitem", name=entry).click()

    def submit(self, label, value):
        """Fills in the dialog's field, and waits for the dialog to go."""
        self.sheet.get_by_label(label).fill(value)
        self.page.keyboard.press("Enter")
        expect(self.sheet).to_have_count(0)

    def ask(self, question):
        self.page.get_by_role("textbox", name="Ask about your photos").fill(question)
        self.page.keyboard.press("Enter")
        return self.page.get_by_role("article").last

    def details(self):
        panel = self.viewer.get_by_role("region", name="Details")
        expect(self.viewer).to_be_visible()
        if not panel.is_visible():
            self.button("Details").click()
        expect(panel.get_by_role("heading", level=2)).to_be_visible()
        return panel

    def swipe(self, start, end):
        touch = self.page.context.new_cdp_session(self.page)
        for kind, points in [("touchStart", [start]), ("touchMove", [end]), ("touchEnd", [])]:
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y} for x, y in points]})

    def check_access(self):
        """No serious finding of axe, and nothing that makes the page scroll sideways."""
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(Axe().axe_script)
        findings = self.page.evaluate(_FINDINGS)
        assert not findings, "\n".join(findings)
        spills = "[document.documentElement, ...document.querySelectorAll('.page, .thread, dialog[open], .details')]"
        assert self.page.evaluate(f"{spills}.filter((box) => box.scrollWidth > box.clientWidth).length") == 0, (
            "too wide"
        )

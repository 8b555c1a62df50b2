"""How soon Chromium shows the timeline of a large library, and how evenly it then scrolls.

Each round is a browser profile with an empty cache, against a running server. Synthetic items have no thumbnails, so
their rectangles are what is timed; a real thumbnail adds one request to a stored file.
"""

import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from playwright.sync_api import Page, sync_playwright

from benchmarks.measuring import median_ms, spread
from benchmarks.search import synthetic
from benchmarks.search.fronts import SERVE, started

SCROLLED_FRAMES = 180
PIXELS_A_FRAME = 60

# Resolves after the frame that paints the first tile in view. A task that a frame queues runs once it is painted.
TILES_PAINTED = """
window.tilesPainted = () => new Promise((resolve) => {
  const inView = (tile) => tile.getBoundingClientRect().top < innerHeight && tile.getBoundingClientRect().bottom > 0;
  const look = () => {
    if ([...document.querySelectorAll(".tile")].some(inView)) setTimeout(() => resolve(performance.now()));
    else requestAnimationFrame(look);
  };
  requestAnimationFrame(look);
});
window.firstPaint = tilesPainted();
"""
JUMP = """async () => {
  const started = performance.now();
  document.querySelector(".scrubber").dispatchEvent(new KeyboardEvent("keydown", { key: "End" }));
  return (await tilesPainted()) - started;
}"""
SCROLL = """async ([frames, pixels]) => {
  const times = [];
  while (times.length <= frames) {
    document.querySelector(".scroller").scrollTop -= pixels;
    times.push(await new Promise(requestAnimationFrame));
  }
  return times.slice(1).map((time, index) => time - times[index]);
}"""


def measure(data: Path, items: int, photos: int, rounds: int, work: Path | None) -> dict[str, Any]:
    if (chromium := shutil.which("chromium")) is None:
        sys.exit("This benchmark needs chromium on PATH.")
    with tempfile.TemporaryDirectory() as scratch:
        library = synthetic.build(data, work or Path(scratch), photos, items)
        with (
            started(sys.executable, "-u", "-c", SERVE, str(library)) as server,
            sync_playwright() as playwright,
            playwright.chromium.launch(executable_path=chromium) as browser,
        ):
            assert server.stdout
            origin, _, code = server.stdout.readline().strip().partition("/#code=")
            first = browser.new_context()
            first.request.post(f"{origin}/api/v1/session", data={"code": code, "name": "benchmark"})
            seen = []
            for _round in range(rounds):
                with browser.new_context(storage_state=first.storage_state()) as context:
                    seen.append(_visit(context.new_page(), origin))
    paints, jumps, frames, elements = zip(*seen, strict=True)
    return {
        "items": items,
        "first_paint_ms": median_ms(paints),
        "slowest_first_paint_ms": round(1000 * max(paints), 1),
        "jump_to_oldest_ms": median_ms(jumps),
        "frame": spread([frame for some in frames for frame in some]),
        "elements": max(elements),
    }


def _visit(page: Page, origin: str) -> tuple[float, float, list[float], int]:
    """The seconds to the first paint, of a jump and of each frame of a scroll; and the document's size after those."""
    page.add_init_script(TILES_PAINTED)
    page.goto(f"{origin}/#/photos")
    paint, jump = page.evaluate("firstPaint"), page.evaluate(JUMP)
    frames = page.evaluate(SCROLL, [SCROLLED_FRAMES, PIXELS_A_FRAME])
    return paint / 1000, jump / 1000, [ms / 1000 for ms in frames], page.locator("*").count()

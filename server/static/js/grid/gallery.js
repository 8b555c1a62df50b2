// A page of photos: a heading over a grid, with its selection, scrubber and viewer.

import { fill, h } from "../core/dom.js";
import { onChange } from "../core/progress.js";
import { Grid } from "./grid.js";
import { listenForKeys } from "./keys.js";
import { scrubber } from "./scrubber.js";
import { Selection, selectionBar } from "./selection.js";

const CATCH_UP_MS = 3000;

/** Where each page was left, by its address. */
const places = new Map();

/**
 * `load()` gives `{sections, above, otherwise}`: the content, what stands over it, and what replaces it if it is empty.
 * It is called again when the library changes. `context` says what the page is of, for the actions on offer.
 */
export async function gallery({ load, dated = true, live = true, context = {}, onOpen }, signal) {
  const address = location.hash;
  const [header, instead] = [h("div"), h("div")];
  const scroller = h("div.scroller", { tabindex: -1, autofocus: true });

  async function open(tile) {
    const { openViewer } = await import("../viewer/viewer.js");
    onOpen?.(tile, grid.tiles.findIndex(({ id }) => id === tile.id) + 1);
    openViewer(tile, {
      ...context,
      neighbour: (from, step) => grid.neighbour(from, step),
      onClose: (at) => grid.reveal(at),
    });
  }

  const grid = new Grid(scroller, { dated, selection: new Selection(), open, signal });
  listenForKeys(grid);
  fill(scroller, header, grid.node, instead);
  const page = h("div.gallery", selectionBar(grid, context, signal), scroller, scrubber(grid));

  let latest = 0;
  async function refresh(place) {
    const mine = ++latest;
    const { sections, above, otherwise } = await load();
    if (mine !== latest) return;
    await grid.show(sections, place);
    fill(header, above);
    fill(instead, !grid.tiles.length && otherwise);
  }

  await refresh(places.get(address));
  signal.throwIfAborted();
  signal.addEventListener("abort", () => places.set(address, grid.place));
  let stale = false;
  onChange((own) => {
    if (own) refresh();
    else stale = live;
  }, signal);
  // What arrives from elsewhere is taken in batches, and waits while the owner is in the middle of something.
  const timer = setInterval(() => {
    if (!stale || grid.selection.size || document.querySelector("dialog[open], .menu, .scrubber:active")) return;
    stale = false;
    refresh();
  }, CATCH_UP_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  return page;
}

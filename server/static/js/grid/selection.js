import { fill, h } from "../core/dom.js";
import { toSimilar } from "../core/links.js";
import { iconButton } from "../ui/controls.js";
import * as edits from "../ui/edits.js";
import { menuButton } from "../ui/menu.js";
import { toast } from "../ui/toast.js";

const MOST = 10_000; // the API's limit
const MOST_EXAMPLES = 20;

export class Selection extends EventTarget {
  #tiles = new Map();
  #last = null;

  get size() {
    return this.#tiles.size;
  }

  get tiles() {
    return [...this.#tiles.values()];
  }

  has(tile) {
    return this.#tiles.has(tile.id);
  }

  set(tiles, selected) {
    for (const tile of tiles) {
      if (!selected) this.#tiles.delete(tile.id);
      else if (this.size < MOST) this.#tiles.set(tile.id, tile);
    }
    if (this.size === MOST) toast(`A selection holds at most ${MOST.toLocaleString()} items`);
    this.dispatchEvent(new Event("change"));
  }

  toggle(tiles) {
    this.set(tiles, !tiles.every((tile) => this.has(tile)));
  }

  /** Toggles a tile or, given the tiles in `order`, selects all from the last one picked up to it. */
  pick(tile, order) {
    const ends = [this.#last, tile].map((end) =>
      order && this.size ? order.findIndex(({ id }) => id === end?.id) : -1,
    );
    if (ends.includes(-1)) this.toggle([tile]);
    else this.set(order.slice(Math.min(...ends), Math.max(...ends) + 1), true);
    this.#last = tile;
  }

  clear() {
    this.set(this.tiles, false);
  }
}

/** The bar of actions for what is selected in a grid. The page may be an `album`, or of the `hidden` items. */
export function selectionBar(grid, { album, hidden }, signal) {
  const { selection } = grid;
  const act = (edit, option) => async () => (await edit(selection.tiles, option)) && selection.clear();
  const similar = () => location.assign(toSimilar(selection.tiles.map((tile) => tile.id)));
  const size = h("strong", { role: "status" });
  const bar = h(
    "div.selection",
    { role: "toolbar", "aria-label": "Selection", hidden: true },
    iconButton("close", "Clear the selection", () => selection.clear()),
    size,
    iconButton("plus", "Add to album", act(edits.addToAlbum)),
    iconButton("download", "Download", act(edits.download)),
    hidden
      ? iconButton("eye", "Unhide", act(edits.setHidden, false))
      : iconButton("hide", "Hide", act(edits.setHidden, true)),
    menuButton("More actions", () => [
      ["check", "Select all", async () => selection.set(await grid.first(MOST), true)],
      ["calendar", "Change date", act(edits.changeDate)],
      ["pin", "Change place", act(edits.changePlace)],
      selection.size <= MOST_EXAMPLES && ["similar", "More like these", similar],
      selection.size <= MOST_EXAMPLES && ["teach", "Teach these", act(edits.teach)],
      album?.id && ["no", "Remove from album", act(edits.removeFromAlbum, album)],
    ]),
  );
  selection.addEventListener("change", () => {
    if (!selection.size && bar.contains(document.activeElement)) grid.viewport.scroller.focus({ preventScroll: true });
    bar.hidden = !selection.size;
    fill(size, `${selection.size.toLocaleString()} selected`);
  });
  const onEscape = (event) => event.key === "Escape" && !event.target.closest("dialog") && selection.clear();
  addEventListener("keydown", onEscape, { signal });
  return bar;
}

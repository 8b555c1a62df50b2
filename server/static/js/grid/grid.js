// A justified grid of any length. Only the rows near the view are in the document.

import { clamp, h } from "../core/dom.js";
import { failure } from "../ui/states.js";
import { dayOf, HEADING, measures } from "./layout.js";
import { headingNode, tileNode } from "./tile.js";
import { Viewport } from "./viewport.js";

const AHEAD = 600; // pixels drawn beyond each edge of the view
const LOADED_AHEAD = 2000;
const SETTLE_MS = 60; // a scrubber's drag passes over months that are not worth loading

export class Grid extends EventTarget {
  node = h("div.grid");
  sections = [];
  /** The rows in the document, each with its `y` in the content. */
  drawn = [];
  /** The id of the one tile that Tab stops at. */
  current = null;
  #nodes = new Map();
  #sizes = null;
  #wanted = null;
  #failure = null;
  #loading = false;
  #states = new WeakMap();

  /** `open(tile)` is called for a click on a tile while nothing is selected. */
  constructor(scroller, { dated, selection, open, signal }) {
    super();
    Object.assign(this, { dated, selection, open, viewport: new Viewport(scroller, this.node) });
    scroller.addEventListener("scroll", () => {
      this.viewport.moveTo(this.viewport.y);
      this.draw();
    });
    selection.addEventListener("change", () => this.draw());
    const observer = new ResizeObserver(() => this.arrange());
    observer.observe(scroller);
    signal.addEventListener("abort", () => observer.disconnect());
  }

  /** A place that survives new sizes and new content: the tile at the top of the view, else a part of a section. */
  get place() {
    const y = this.viewport.y;
    const section = this.sections.findLast(({ top }) => top <= y);
    if (!this.#sizes || !section) return null;
    const row = section.rows.find(({ bottom }) => section.top + bottom > y);
    return {
      month: section.months[0]?.month,
      share: (y - section.top) / (section.height || 1),
      tiles: row ? section.tiles.indexOf(row.cells[0].tile) + 60 : 0,
      id: row?.cells[0].tile.id,
      offset: row && y - section.top - row.top,
    };
  }

  #sectionOf(place, sections = this.sections) {
    return place
      ? (sections.find(({ months }) => months.at(-1)?.month <= place.month) ?? sections.at(-1))
      : sections[0];
  }

  /** Replaces the content, once enough of the new one has loaded to show where the view is, or else `returnTo`. */
  async show(sections, returnTo) {
    const place = returnTo ?? this.place;
    const section = this.#sectionOf(place, sections);
    while (section && !section.complete && section.tiles.length <= (place?.tiles ?? 0)) await section.more();
    this.#wanted = { place: returnTo ?? this.place }; // the view may have moved meanwhile
    this.sections = sections;
    this.arrange();
  }

  arrange() {
    const width = this.node.clientWidth;
    if (!width) return;
    const { place } = this.#wanted ?? this;
    this.#wanted = null;
    this.#sizes = measures(width);
    let top = 0;
    for (const section of this.sections) {
      section.arrange(this.#sizes, this.dated);
      section.top = top;
      top += section.height;
    }
    this.viewport.resize(top);
    const section = place && this.#sectionOf(place);
    const row = section?.rows.find(({ cells }) => cells.some(({ tile }) => tile.id === place.id));
    const inside = section && (row ? row.top + place.offset : place.share * section.height);
    this.scrollTo(section ? section.top + inside : this.viewport.y);
    this.dispatchEvent(new Event("arrange"));
  }

  scrollTo(y) {
    this.viewport.moveTo(clamp(y, -this.node.offsetTop, this.viewport.total));
    this.draw();
  }

  draw() {
    if (!this.#sizes) return;
    const { y, from, to, near, missing } = this.#around(AHEAD);
    // The view is measured only before the writes below: after them, that would force a layout.
    const wanting = this.#around(LOADED_AHEAD).missing.length > 0;
    this.drawn = near.flatMap((section) =>
      section.rows
        .filter((row) => section.top + row.top < to && section.top + row.bottom > from)
        .map((row) => ({ ...row, y: section.top + row.cellTop, section })),
    );
    const boxes = [
      ...this.drawn.flatMap((row) => this.#rowBoxes(row)),
      ...missing.map((section) => this.#placeholder(section, from, to)),
    ];
    this.#reconcile(boxes);
    this.#markCurrent(y);
    this.dispatchEvent(new CustomEvent("draw", { detail: y }));
    if (wanting && !this.#loading && !this.#failure) this.#load();
  }

  /** The sections within `margin` of the view, and those of them that have not loaded that far. */
  #around(margin) {
    const { y, height: tall } = this.viewport;
    const [from, to] = [y - margin, y + tall + margin];
    const near = this.sections.filter(({ top, height }) => top < to && top + height > from);
    const missing = near.filter((section) => !section.complete && section.top + section.loadedHeight < to);
    return { y, from, to, near, missing };
  }

  #rowBoxes({ y, cellHeight, cells, headings, section }) {
    const { selection } = this;
    const days = headings.map((heading) => {
      const tiles = () =>
        this.#sectionOf({ month: heading.day.slice(0, 7) }).tiles.filter((t) => dayOf(t) === heading.day);
      const make = () => headingNode(heading, () => selection.toggle(tiles()));
      const selected = selection.size > 0 && section.tiles.every((t) => dayOf(t) !== heading.day || selection.has(t));
      return { ...heading, key: `${heading.day} ${heading.width}`, y: y - HEADING, height: HEADING, make, selected };
    });
    const tiles = cells.map(({ tile, left, width }) => {
      const pick = (event) => selection.pick(tile, event.shiftKey && this.tiles);
      const open = (event) => {
        this.current = tile.id;
        return selection.size || event.shiftKey ? pick(event) : this.open(tile);
      };
      const [key, make] = [`${tile.id} ${tile.taken_at}`, () => tileNode(tile, { open, pick })];
      return { key, y, left, width, height: cellHeight, make, selected: selection.has(tile) };
    });
    return [...days, ...tiles];
  }

  #placeholder(section, from, to) {
    const pitch = this.#sizes.target + this.#sizes.gap;
    const start = section.top + section.loadedHeight;
    const y = start + Math.max(0, Math.floor((from - start) / pitch)) * pitch;
    const make = () => h("div.placeholder", { style: { "background-size": `${pitch * 1.33}px ${pitch}px` } });
    return {
      key: section,
      y,
      left: 0,
      width: this.#sizes.width,
      height: Math.min(to, section.top + section.height) - y,
      make,
    };
  }

  /** Keeps the nodes in reading order, and moves none that is already there, which would drop its focus. */
  #reconcile(boxes) {
    const old = this.#nodes;
    this.#nodes = new Map(boxes.map(({ key, make }) => [key, old.get(key) ?? make()]));
    for (const [key, node] of old) {
      if (this.#nodes.has(key)) continue;
      if (node.contains(document.activeElement)) this.viewport.scroller.focus({ preventScroll: true });
      node.querySelector("img")?.removeAttribute("src"); // frees the connection for a picture that is still wanted
      node.remove();
    }
    let next = this.node.firstChild;
    for (const { key, y, left, width, height, selected } of boxes) {
      const node = this.#nodes.get(key);
      if (node === next) next = next.nextSibling;
      else this.node.insertBefore(node, next);
      const top = y - this.viewport.base;
      const state = [top, left, width, height, selected].join();
      if (this.#states.get(node) === state) continue;
      this.#states.set(node, state);
      Object.assign(node.style, { top: `${top}px`, left: `${left}px`, width: `${width}px`, height: `${height}px` });
      node.classList.toggle("selected", Boolean(selected));
      node.querySelector(".tick")?.setAttribute("aria-checked", selected);
    }
    this.node.classList.toggle("selecting", this.selection.size > 0);
  }

  #markCurrent(y) {
    const inView = this.drawn.find((row) => row.y >= y) ?? this.drawn[0];
    const stop = this.nodeOf(this.current) ?? this.nodeOf(inView?.cells[0].tile.id);
    if (stop?.firstChild.tabIndex === 0) return;
    for (const button of this.node.querySelectorAll("[tabindex='0']")) button.tabIndex = -1;
    for (const button of stop?.children ?? []) button.tabIndex = 0;
  }

  async #load() {
    this.#loading = true;
    await new Promise((resolve) => setTimeout(resolve, SETTLE_MS));
    try {
      await Promise.all(this.#around(LOADED_AHEAD).missing.map((section) => section.more()));
    } catch (error) {
      const retry = () => {
        this.#failure.remove();
        this.#failure = null;
        this.draw();
      };
      this.#failure = failure(error, retry);
      this.#failure.classList.add("floating");
      this.viewport.scroller.after(this.#failure);
    }
    this.#loading = false;
    this.arrange();
  }

  nodeOf(id) {
    return id ? this.node.querySelector(`[data-id="${id}"]`) : null;
  }

  /** Those that have loaded, in order. */
  get tiles() {
    return this.sections.flatMap((section) => section.tiles);
  }

  /** Loads from the beginning until there are `most` tiles, or no more. */
  async first(most) {
    let found = 0;
    for (const section of this.sections) {
      while (!section.complete && found + section.tiles.length < most) await section.more();
      found += section.tiles.length;
    }
    this.arrange();
    return this.tiles.slice(0, most);
  }

  /** The tile after (1) or before (-1) this one, loaded if need be. */
  async neighbour(tile, step) {
    const position = (section) => section.tiles.findIndex(({ id }) => id === tile.id);
    const start = this.sections.findIndex((section) => position(section) >= 0);
    for (let number = start; this.sections[number]; number += step) {
      const section = this.sections[number];
      const index = () => (number === start ? position(section) + step : step > 0 ? 0 : section.tiles.length - 1);
      const short = () => (step > 0 ? index() >= section.tiles.length : number !== start);
      while (!section.complete && short()) await section.more();
      if (section.tiles[index()]) return section.tiles[index()];
    }
    return null;
  }

  /** Scrolls a tile into view, and gives it the focus. */
  reveal({ id }) {
    this.arrange();
    for (const section of this.sections) {
      const row = section.rows.find(({ cells }) => cells.some(({ tile }) => tile.id === id));
      if (!row) continue;
      this.current = id;
      this.scrollTo(clamp(this.viewport.y, section.top + row.bottom - this.viewport.height, section.top + row.top));
      this.nodeOf(id)?.firstChild.focus({ preventScroll: true });
    }
  }
}

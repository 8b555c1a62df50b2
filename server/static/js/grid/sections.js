// A grid's content comes in sections, each of which loads its tiles a page at a time.

import { get } from "../core/api.js";
import { estimate, layOut } from "./layout.js";

const SECTION_TILES = 200; // months are joined until they hold this many, so that sparse years still fill rows
const FIRST_PAGE = 400;
const LATER_PAGE = 4000;

export class Section {
  tiles = [];
  rows = [];
  complete = false;
  top = 0;
  height = 0;
  #cursor;
  #loading;
  #laidOut;

  /** `fetchPage(cursor)` gives `{tiles, next}`. Room is kept for `count` tiles. `months` are [{month, count}]. */
  constructor(fetchPage, count = 0, months = []) {
    Object.assign(this, { fetchPage, count, months });
  }

  /** Loads the next page. Callers that come meanwhile share it. */
  more() {
    this.#loading ??= this.fetchPage(this.#cursor)
      .then(({ tiles, next }) => {
        const known = new Set(this.tiles.map((tile) => tile.id)); // pages overlap if the library changed in between
        this.tiles = this.tiles.concat(tiles.filter((tile) => !known.has(tile.id)));
        this.#cursor = next;
        this.complete = !next;
      })
      .finally(() => {
        this.#loading = null;
      });
    return this.#loading;
  }

  get loadedHeight() {
    return this.rows.at(-1)?.bottom ?? 0;
  }

  arrange(sizes, dated) {
    if (this.#laidOut?.tiles !== this.tiles || this.#laidOut.width !== sizes.width) {
      this.rows = layOut(this.tiles, sizes, dated);
      this.#laidOut = { tiles: this.tiles, width: sizes.width };
    }
    this.height =
      this.loadedHeight + (this.complete ? 0 : estimate(Math.max(1, this.count - this.tiles.length), sizes));
  }
}

function lastDay(month) {
  const date = new Date(month);
  date.setUTCMonth(date.getUTCMonth() + 1, 0);
  return date.toISOString().slice(0, 10);
}

/** The timeline under `filters`, newest first. */
export async function timelineSections(filters) {
  const { total, months } = await get("/timeline/months", filters);
  const groups = [];
  for (const entry of months) {
    if (!(groups.at(-1)?.count < SECTION_TILES)) groups.push({ count: 0, months: [] });
    groups.at(-1).count += entry.count;
    groups.at(-1).months.push(entry);
  }
  const sections = groups.map((group) => {
    const first = [`${group.months.at(-1).month}-01`, filters.first].filter(Boolean).sort().at(-1);
    const last = [lastDay(group.months[0].month), filters.last].filter(Boolean).sort()[0];
    const page = (cursor) =>
      get("/timeline", { ...filters, first, last, cursor, limit: cursor ? LATER_PAGE : FIRST_PAGE });
    return new Section(page, group.count, group.months);
  });
  return { total, sections };
}

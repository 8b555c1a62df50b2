// Justified rows. Positions are in pixels from the corner of the rows’ section.

import { clamp } from "../core/dom.js";

export const HEADING = 44;
const TALLEST = 1.3; // a day's last row grows by at most this to fill the width, and is otherwise left short
const SHORTEST = 0.74; // and a row shrinks by at most this to take in another day

export const dayOf = (tile) => tile.taken_at.slice(0, 10);

const aspect = (tile) => clamp(tile.width / tile.height || 1, 0.6, 2.8);
const aspects = (tiles) => tiles.reduce((sum, tile) => sum + aspect(tile), 0);

export function measures(width) {
  const narrow = width < 600;
  return { width, target: clamp(width / 5.6, 116, 230), gap: narrow ? 2 : 4, dayGap: narrow ? 8 : 16 };
}

/** The height of `count` tiles that are not loaded yet. */
export function estimate(count, { width, target }) {
  return Math.ceil((count * 1.3 * target) / width) * (target + HEADING / 4);
}

/** The height at which these days' tiles, side by side, fill the width. */
function filling(days, { width, gap, dayGap }) {
  const tiles = days.flat();
  return (width - gap * (tiles.length - days.length) - dayGap * (days.length - 1)) / aspects(tiles);
}

/** Breaks tiles into runs that each fill the width as near to the target height as they can. */
function runs(tiles, sizes) {
  const miss = (run) => Math.abs(Math.log(filling([run], sizes) / sizes.target));
  const found = [[]];
  for (const tile of tiles) {
    const run = found.at(-1);
    if (run.length && miss([...run, tile]) > miss(run)) found.push([tile]);
    else run.push(tile);
  }
  return found;
}

/** Lays out tiles. If they are `dated`, each day gets a heading, and short days share a row. */
export function layOut(tiles, sizes, dated) {
  const lines = [];
  for (const day of dated ? Map.groupBy(tiles, dayOf).values() : [tiles].filter((all) => all.length)) {
    const [first, ...rest] = runs(day, sizes);
    const last = lines.at(-1);
    if (!rest.length && last?.shared && filling([...last.days, day], sizes) >= SHORTEST * sizes.target)
      last.days.push(day);
    else lines.push({ days: [first], headed: dated, shared: !rest.length }, ...rest.map((run) => ({ days: [run] })));
  }

  let top = 0;
  return lines.map(({ days, headed }) => {
    const full = filling(days, sizes);
    const height = Math.round(full <= TALLEST * sizes.target ? full : sizes.target);
    const scale = full <= TALLEST * sizes.target ? full : height;
    const row = { top, cellTop: top + (headed ? HEADING : 0), cellHeight: height, cells: [], headings: [] };
    let left = 0;
    for (const day of days) {
      const start = Math.round(left);
      for (const tile of day) {
        const right = left + aspect(tile) * scale;
        row.cells.push({ tile, left: Math.round(left), width: Math.round(right) - Math.round(left) });
        left = right + sizes.gap;
      }
      left += sizes.dayGap - sizes.gap;
      const end = day === days.at(-1) ? sizes.width : left;
      if (headed) row.headings.push({ day: dayOf(day[0]), left: start, width: end - start, alone: days.length === 1 });
    }
    top = row.cellTop + height + sizes.gap;
    row.bottom = top;
    return row;
  });
}

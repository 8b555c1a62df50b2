// The timeline's scroll bar: marked with years, and naming the month under the pointer.

import { clamp, fill, h, setText } from "../core/dom.js";
import { month as monthName } from "../core/format.js";

const LABEL_PIXELS = 22;
const LINGER_MS = 1500;

/** Where each month begins: exactly if it has loaded, else by its share of its section. */
function monthStarts(sections) {
  return sections.flatMap(({ top, height, count, months, rows }) => {
    let before = 0;
    return months.map(({ month, count: size }) => {
      const row = rows.find(({ cells }) => cells.at(-1).tile.taken_at.slice(0, 7) <= month);
      const y = top + (row ? row.top : (height * before) / count);
      before += size;
      return { month, y };
    });
  });
}

export function scrubber(grid) {
  const { viewport } = grid;
  const [years, thumb, bubble] = [h("div.years", { "aria-hidden": true }), h("div.thumb"), h("div.bubble")];
  const node = h(
    "div.scrubber",
    {
      role: "slider",
      tabindex: 0,
      "aria-label": "Date",
      "aria-orientation": "vertical",
      "aria-valuemin": 0,
      hidden: true,
    },
    years,
    thumb,
    bubble,
  );
  let starts = [];
  let hovered = null;
  let range = 0;
  let timer;

  const percent = (y) => `${100 * clamp(y / range, 0, 1)}%`;
  const indexAt = (y) =>
    Math.max(
      0,
      starts.findLastIndex((start) => start.y <= y + 1),
    );

  function update(y = viewport.y) {
    if (node.hidden) return;
    const [index, pointed] = [indexAt(y), hovered ?? y];
    node.ariaValueNow = starts.length - 1 - index;
    node.ariaValueText = monthName(starts[index].month);
    thumb.style.top = percent(y);
    bubble.style.top = percent(pointed);
    setText(bubble, monthName(starts[indexAt(pointed)].month));
  }

  grid.addEventListener("arrange", () => {
    starts = monthStarts(grid.sections);
    range = viewport.total - viewport.height;
    node.hidden = !starts.length || range < viewport.height;
    node.ariaValueMax = starts.length - 1;
    let free = -Infinity;
    const labels = [...Map.groupBy(starts, (start) => start.month.slice(0, 4))].map(([year, [{ y }]]) => {
      const pixel = clamp(y / range, 0, 1) * node.clientHeight;
      if (pixel < free) return null;
      free = pixel + LABEL_PIXELS;
      return h("span", { style: { top: percent(y) } }, year);
    });
    fill(years, labels);
    update();
  });
  grid.addEventListener("draw", (event) => update(event.detail));
  viewport.scroller.addEventListener("scroll", () => {
    node.classList.add("moving");
    clearTimeout(timer);
    timer = setTimeout(() => node.classList.remove("moving"), LINGER_MS);
  });

  function point(event) {
    const { top, height } = node.getBoundingClientRect();
    hovered = clamp((event.clientY - top) / height, 0, 1) * range;
    if (node.hasPointerCapture(event.pointerId)) grid.scrollTo(hovered || -Infinity);
    update();
  }
  node.onpointerdown = (event) => {
    node.setPointerCapture(event.pointerId);
    point(event);
  };
  node.onpointermove = point;
  node.onpointerleave = () => {
    hovered = null;
    update();
  };
  node.onwheel = (event) => grid.scrollTo(viewport.y + event.deltaY);
  node.onkeydown = (event) => {
    const step = { ArrowUp: -1, ArrowDown: 1, PageUp: -12, PageDown: 12, Home: -Infinity, End: Infinity }[event.key];
    if (!step) return;
    event.preventDefault();
    // Months that share a row begin at one height, and a step must leave it.
    const others = starts.filter(({ y }) => (step > 0 ? y > Math.max(viewport.y, 0) + 1 : y < viewport.y - 1));
    const to = step > 0 ? others[Math.min(step, others.length) - 1] : others[Math.max(0, others.length + step)];
    if (to) grid.scrollTo(to.y || -Infinity);
  };
  return node;
}

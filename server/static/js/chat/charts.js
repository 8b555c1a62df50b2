import { h } from "../core/dom.js";
import { day, month, today } from "../core/format.js";

const BAR_PIXELS = 96;
const MOST_LABELS = 5;
const MOST_COUNTS = 14;

/** Counts over time. `series` is [{label, count}], with years or months for labels. */
export function barChart(series) {
  const highest = Math.max(1, ...series.map((period) => period.count));
  const uncrowded = series.filter((period) => period.count).length <= MOST_COUNTS / 2;
  const every = Math.ceil(series.length / (series[0].label.length > 4 ? MOST_LABELS - 1 : MOST_LABELS + 2));
  const bars = series.map(({ label, count }, index) => {
    const name = label.length > 4 ? month(label) : label;
    const counted = count && (series.length <= MOST_COUNTS || (uncrowded && highest < 100) || count === highest);
    return h(
      count ? "li" : "li.none",
      { title: `${name}: ${count}` },
      h("span.spoken", `${name}: ${count}`),
      counted && h("b", { "aria-hidden": true }, count.toLocaleString()),
      h("i", { style: { height: `${(BAR_PIXELS * count) / highest}px` } }),
      h("span.period", { "aria-hidden": true }, index % every === Math.floor(every / 2) && name),
    );
  });
  return h("figure.chart", h("ol.bars", { "aria-label": "Counts over time", style: { "--bars": bars.length } }, bars));
}

/** The days of the items on a line that runs up to now, in years or in one year's months, with the `answered` day marked. */
export function dateLine(items, answered) {
  const days = [...new Set([...items.map((item) => item.taken_at.slice(0, 10)), answered])].sort();
  const [first, last] = [days[0], [days.at(-1), today()].sort()[1]].map((iso) => Number(iso.slice(0, 4)));
  const [from, to] = [Date.UTC(first, 0), Date.UTC(last + 1, 0)];
  const share = (iso) => (100 * (Date.parse(iso) - from)) / (to - from);
  // A label slides from left to right of its point as that moves along, so that it stays inside the chart.
  const at = (iso, slide) => ({ style: { left: `${share(iso)}%`, translate: `${slide ? -share(iso) : -50}%` } });
  const step = Math.ceil((last - first + 1) / MOST_LABELS);
  const ticks =
    first === last
      ? ["02", "06", "11"].map((number) => [`${first}-${number}-15`, month(`${first}-${number}`)])
      : Array.from({ length: Math.ceil((last - first + 1) / step) }, (_, n) => String(first + n * step)).map((year) => [
          `${year}-07-01`,
          year,
        ]);
  return h(
    "figure.chart",
    h(
      "div.dates",
      { role: "img", "aria-label": `Timeline of the evidence, with ${day(answered)} marked` },
      days.map((iso) => iso !== answered && h("i", { title: day(iso), ...at(iso) })),
      h("i.marked", at(answered)),
      h("b", at(answered, true), day(answered)),
      ticks.map(([iso, text]) => h("span", at(iso), text)),
    ),
  );
}

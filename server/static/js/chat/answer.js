// An answer: a sentence over its evidence.

import { h, icon } from "../core/dom.js";
import { count } from "../core/format.js";
import { button, notice } from "../ui/controls.js";
import { mapOf, pointsOf } from "../ui/places.js";
import { strip, view } from "../ui/strip.js";
import { barChart, dateLine } from "./charts.js";
import { chipList } from "./chips.js";

const SHOWN = 8;
const MORE = 40;

export const sentence = (look, symbol, text) => h(`p.sentence${look}`, symbol, h("span", text));

/** The first few items, and a button for more. `total` counts those that the answer left out too. */
export function evidence(name, items, { total = items.length, context } = {}) {
  if (!items.length) return null;
  let shown = items.length <= SHOWN + 2 ? items.length : SHOWN;
  const draw = () => strip(name, items, { shown, captions: true, context });
  let list = draw();
  const rest = h("p.quiet", { hidden: shown < items.length }, `The first ${items.length} of ${count(total)}.`);
  const more = button(
    "Show more",
    () => {
      const [before, firstNew] = [list, shown];
      shown += MORE;
      list = draw();
      before.replaceWith(list);
      list.children[firstNew].firstChild.focus();
      more.hidden = shown >= items.length;
      rest.hidden = !more.hidden;
    },
    { look: ".plain", hidden: shown >= items.length },
  );
  return [list, more, total > items.length && rest];
}

function figure(answer, context) {
  const points = pointsOf(answer.evidence);
  if (answer.series.length > 1) return barChart(answer.series);
  if (answer.kind === "when" && /^\d{4}-\d\d-\d\d$/.test(answer.value)) return dateLine(answer.evidence, answer.value);
  if (answer.kind !== "where" || !points.length) return null;
  return mapOf(points, {
    open: (found) =>
      view(
        found[0].item,
        found.map((point) => point.item),
        context,
      ),
  });
}

/** `ask(label, plan)` asks an edited question, or answers a question back. */
export function answerParts(answer, ask) {
  const things = answer.chips.filter((chip) => chip.kind === "content");
  const context = { concept: things.length === 1 && things[0].label };
  const unknown = answer.value === null && !answer.evidence.length && !["clarify", "noted"].includes(answer.kind);
  return [
    unknown ? sentence(".unknown", icon("search"), answer.text) : sentence("", icon("spark"), answer.text),
    answer.options.length &&
      h(
        "div.actions",
        answer.options.map(({ label, plan }) => button(label, () => ask(label, plan))),
      ),
    answer.chips.length && chipList(answer.chips, ask),
    answer.unread && notice(`${count(answer.unread, "file")} still to be read could change this answer.`),
    figure(answer, context),
    evidence("Evidence", answer.evidence, { total: answer.total, context }),
    answer.doubtful.length && [h("h3", "These might fit too"), evidence("Doubtful", answer.doubtful, { context })],
  ];
}

// "On this day": the same date in earlier years.

import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { count, dayOfYear, fullDay, today } from "../core/format.js";
import { link, toDay } from "../core/links.js";
import { redrawnPage, titled } from "../ui/cards.js";
import { iconLink } from "../ui/controls.js";
import { empty, heading } from "../ui/states.js";
import { strip } from "../ui/strip.js";

const DAY_MS = 86_400_000;

export default function memoriesPage(query, signal) {
  const day = query.get("day") ?? today();
  const after = (days) =>
    link("memories", { day: new Date(Date.parse(day) + days * DAY_MS).toISOString().slice(0, 10) });
  const year = (found) => {
    const title = [`${count(day.slice(0, 4) - found.day.slice(0, 4), "year")} ago `, h("small", fullDay(found.day))];
    const all =
      found.count > found.tiles.length && h("a.button.plain", { href: toDay(found.day) }, `See all ${found.count}`);
    return titled(title, all, strip(fullDay(found.day), found.tiles));
  };
  return redrawnPage(async () => {
    const { years } = await get("/memories", { day });
    const actions = [iconLink("left", "The day before", after(-1)), iconLink("right", "The day after", after(1))];
    const none = empty(
      "clock",
      `Nothing from ${dayOfYear(day)}`,
      "Photos taken on this date in earlier years appear here. Try the days around it.",
    );
    return [heading("On this day", { detail: dayOfYear(day), actions }), years.length ? years.map(year) : none];
  }, signal);
}

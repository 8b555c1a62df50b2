// What the library knows of an item, beside it in the viewer.

import { element, icon } from "./dom.js";
import * as format from "./format.js";

const CONCEPTS_SHOWN = 6;

function row(symbol, name, main, aside) {
  if (!main) return null;
  const text = element(
    "div",
    {},
    element("span", { className: "spoken" }, `${name}: `),
    element("p", {}, main),
    aside && element("p", { className: "small" }, aside),
  );
  return element("li", {}, icon(symbol), text);
}

export function detailsView(item) {
  const position = item.latitude !== null && `${item.latitude.toFixed(4)}, ${item.longitude.toFixed(4)}`;
  const guessed = item.date_source === "modified" ? " · when the file last changed" : "";
  const size = [`${item.width} × ${item.height}`, item.duration_seconds && format.duration(item.duration_seconds)];
  return element(
    "div",
    {},
    element("h2", { dir: "auto" }, item.title || "Details"),
    item.description && element("p", { className: "caption", dir: "auto" }, item.description),
    element(
      "ul",
      {},
      row("calendar", "Taken", format.fullDay(item), format.time(item) + guessed),
      row("pin", "Place", format.place(item) || position, item.place && position),
      row("person", "People", item.people.join(", ")),
      row("album", "Albums", item.albums.join(", ")),
      row("tag", "Tags", item.tags.join(", ")),
      row("search", "Shows", format.concepts(item).slice(0, CONCEPTS_SHOWN).join(", "), "Recognised automatically"),
      row("photo", "File", format.fileName(item.path), size.filter(Boolean).join(" · ")),
      row("folder", "Stored at", element("span", { className: "small paths" }, item.files.join("\n"))),
    ),
  );
}

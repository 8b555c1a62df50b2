// The thumbnails under an answer.

import { address } from "./api.js";
import { element, icon } from "./dom.js";
import * as format from "./format.js";
import { openViewer } from "./viewer.js";

const SHOWN_AT_FIRST = 8;

function tile(items, index) {
  const item = items[index];
  const image = element("img", { loading: "lazy", src: address(item, "thumbnail"), alt: "" });
  image.onload = () => image.classList.add("loaded");
  image.onerror = () => image.replaceWith(icon("photo"));
  const length = item.duration_seconds && format.duration(item.duration_seconds);
  const button = element(
    "button",
    { className: "tile", ariaLabel: format.label(item), onclick: () => openViewer(items, index) },
    element(
      "span",
      { className: "frame" },
      image,
      item.kind === "video" && element("span", { className: "length" }, icon("play"), length),
    ),
    element("span", { className: "when" }, format.day(item)),
    element("span", { className: "where" }, format.place(item)),
  );
  return element("li", {}, button);
}

export function evidenceView(items) {
  const tiles = (from, to) => items.slice(from, to).map((_, offset) => tile(items, from + offset));
  const list = element("ul", { className: "evidence", ariaLabel: "Evidence" }, ...tiles(0, SHOWN_AT_FIRST));
  list.classList.toggle("few", items.length <= 2);
  if (items.length <= SHOWN_AT_FIRST) return list;

  const more = element("button", { className: "button" }, `Show ${items.length - SHOWN_AT_FIRST} more`);
  more.onclick = () => {
    list.append(...tiles(SHOWN_AT_FIRST));
    list.children[SHOWN_AT_FIRST].firstChild.focus();
    more.remove();
  };
  return element("div", {}, list, more);
}

// The whole timeline, or the part of it that the address's filters leave.

import { h, icon } from "../core/dom.js";
import { capital, count, days, place } from "../core/format.js";
import { link } from "../core/links.js";
import { noPhotos } from "../ui/adding.js";
import { empty, heading } from "../ui/states.js";
import { timelinePage } from "./timeline.js";

const WHEN_EMPTY = {
  hidden: ["hide", "Nothing is hidden", "What you hide stays out of searches and answers, and waits here."],
  favourite: [
    "star",
    "No favourites",
    "Photos that your camera or an earlier library marked as favourites appear here.",
  ],
};

function shortcuts() {
  const chip = (symbol, text, query) => h("a.chip", { href: link("photos", query) }, icon(symbol), text);
  return [chip("star", "Favourites", { favourite: true }), chip("play", "Videos", { kind: "video" })];
}

/** The page's title, and the page that lists others of its kind. */
function subject({ title, concept, hidden, favourite, kind, first, last, box, ...where }) {
  if (concept) return [capital(concept), "concepts"];
  if (hidden) return ["Hidden", "settings"];
  if (box || place(where)) return [title || place(where) || "On the map", "places"];
  if (first && last) return [days(first, last), "photos"];
  return [favourite ? "Favourites" : kind === "video" ? "Videos" : "Photos", "photos"];
}

export default function photosPage(query, signal) {
  if (!query.size) {
    const above = (total) => heading("Photos", total ? { detail: count(total), actions: shortcuts() } : {});
    return timelinePage({}, { above, otherwise: noPhotos }, signal);
  }
  const { title, ...filters } = Object.fromEntries(query);
  const [name, parent] = subject({ title, ...filters });
  const above = (total) => heading(name, { detail: count(total), back: link(parent) });
  const why = Object.entries(WHEN_EMPTY).find(([filter]) => filters[filter])?.[1];
  const otherwise = why && (() => empty(...why));
  return timelinePage(
    filters,
    { above, otherwise, context: { concept: filters.concept, hidden: filters.hidden } },
    signal,
  );
}

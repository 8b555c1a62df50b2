// The collections on one page, for a screen too narrow to list them at its side.

import { get } from "../core/api.js";
import { h, icon } from "../core/dom.js";
import { link } from "../core/links.js";
import { cards, redrawnPage, titled } from "../ui/cards.js";
import { heading } from "../ui/states.js";
import { albumCard } from "./albums.js";
import { conceptCard } from "./concepts.js";
import { personCard } from "./people.js";
import { placeCard } from "./places.js";
import { tripCard } from "./trips.js";

const SHOWN = 10;
const SHELVES = [
  ["people", "People", personCard, ".round"],
  ["trips", "Trips", tripCard, ".wide"],
  ["places", "Places", placeCard],
  ["albums", "Albums", albumCard],
  ["concepts", "Concepts", conceptCard],
];

async function shelf([name, title, toCard, look]) {
  const records = (await get(`/${name}`))[name].slice(0, SHOWN);
  const all = h("a.button.plain", { href: link(name), "aria-label": `See all ${name}` }, "See all");
  return titled(title, all, records.length ? h("div.shelf", cards(records, toCard, look)) : h("p.quiet", "None yet"));
}

export default function explorePage(_query, signal) {
  const actions = h("a.button", { href: link("memories") }, icon("clock"), "On this day");
  return redrawnPage(async () => [heading("Explore", { actions }), await Promise.all(SHELVES.map(shelf))], signal);
}

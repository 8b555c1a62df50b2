// What surrounds every page: the search bar, the sections and the state of indexing.

import { fill, h, icon } from "../core/dom.js";
import { currentRoute, link } from "../core/links.js";
import { onProgress } from "../core/progress.js";
import { chooseUploads, upload } from "../ui/adding.js";
import { iconButton } from "../ui/controls.js";
import { meter } from "../ui/meter.js";
import { placeToasts } from "../ui/toast.js";
import { searchBox } from "./search-box.js";

const COLLECTIONS = [
  ["person", "People", "people", "person"],
  ["pin", "Places", "places"],
  ["trip", "Trips", "trips", "trip"],
  ["album", "Albums", "albums", "album"],
  ["tag", "Concepts", "concepts"],
  ["clock", "On this day", "memories"],
];

/** A link to the first of `pages`, which is marked as current on any of them. */
function section(look, symbol, text, ...pages) {
  const node = h(`a${look}`, { href: link(pages[0]) }, icon(symbol), h("span", text));
  const mark = () => node.setAttribute("aria-current", pages.includes(currentRoute().name) ? "page" : "false");
  addEventListener("hashchange", mark);
  mark();
  return node;
}

function acceptDrops() {
  addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
  addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    upload([...event.dataTransfer.files]);
  });
}

/** Returns the element that holds the page. */
export function drawFrame() {
  const main = h("main", { tabindex: -1 });
  const settings = section("", "settings", "Settings", "settings");
  const brand = h("a.brand", { href: link("ask"), "aria-label": "MemexQA" });
  fill(brand, h("img", { src: "/static/logo.svg", alt: "", width: 30, height: 30 }), h("span", "MemexQA"));
  fill(
    document.body,
    h(
      "div.app",
      h(
        "header.top",
        h("button.skip.button.primary", { onclick: () => main.focus() }, "Skip to the page"),
        brand,
        searchBox(),
        iconButton("upload", "Upload", chooseUploads),
      ),
      h(
        "nav.sections",
        { "aria-label": "Sections" },
        section("", "ask", "Ask", "ask"),
        section("", "photo", "Photos", "photos"),
        section(".phone-only", "explore", "Explore", "explore", ...COLLECTIONS.flatMap((entry) => entry.slice(2))),
        h(
          "div.group",
          COLLECTIONS.map((entry) => section("", ...entry)),
        ),
        settings,
        meter(),
      ),
      main,
    ),
  );
  onProgress(({ indexing, problem, away }) => {
    settings.dataset.state = problem || away ? "troubled" : indexing ? "busy" : "idle";
  });
  placeToasts();
  acceptDrops();
  return main;
}

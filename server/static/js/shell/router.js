// Shows the page that the address names. A page is `async (query, signal) => node`; `signal` aborts when it is left.

import { fill, h } from "../core/dom.js";
import { currentRoute, link } from "../core/links.js";
import { failure, gone } from "../ui/states.js";

const PAGES = {
  ask: () => import("../chat/page.js"),
  photos: () => import("../pages/photos.js"),
  search: () => import("../pages/search.js"),
  explore: () => import("../pages/explore.js"),
  people: () => import("../pages/people.js"),
  person: () => import("../pages/person.js"),
  places: () => import("../pages/places.js"),
  trips: () => import("../pages/trips.js"),
  trip: () => import("../pages/trip.js"),
  albums: () => import("../pages/albums.js"),
  album: () => import("../pages/album.js"),
  concepts: () => import("../pages/concepts.js"),
  memories: () => import("../pages/memories.js"),
  settings: () => import("../settings/page.js"),
};

async function pageNamed(name) {
  return Object.hasOwn(PAGES, name) ? (await PAGES[name]()).default : () => gone("page", link("photos"));
}

/** Fetches the first page's code while the browser signs in. If that fails, showing the page will say so. */
export const preloadPage = () => pageNamed(currentRoute().name).catch(() => {});

export function startRouter(main) {
  let shown = new AbortController();
  let coming = shown;

  // The old page stays in view until the new one is ready, so nothing flashes.
  async function show() {
    if (coming !== shown) coming.abort();
    const mine = new AbortController();
    coming = mine;
    main.ariaBusy = true;
    const { name, query } = currentRoute();
    let page;
    try {
      page = await (await pageNamed(name))(query, mine.signal);
    } catch (error) {
      if (mine.signal.aborted) return;
      // A module that failed to load stays failed until the document is loaded again.
      page = h("div.page", failure(error, "status" in error ? show : () => location.reload()));
    }
    if (mine.signal.aborted) return;
    const first = !main.firstChild;
    shown.abort();
    shown = mine;
    fill(main, page);
    main.ariaBusy = null;
    document.title = `${page.dataset.title ?? page.querySelector("h1, h2")?.textContent} – MemexQA`;
    if (document.activeElement.closest("[role=search]")) return;
    const wanted = page.querySelector("[autofocus]") ?? (first ? null : page);
    if (wanted === page && !page.hasAttribute("tabindex")) page.tabIndex = -1;
    wanted?.focus({ preventScroll: true });
  }

  addEventListener("hashchange", show);
  show();
}

// The app's own addresses.

import { queryString } from "./api.js";

export const link = (path, query) => `#/${path}${queryString(query)}`;

export const toSearch = (q) => link("search", { q });
export const toSimilar = (like) => link("search", { like });
export const toDay = (iso) => link("photos", { first: iso.slice(0, 10), last: iso.slice(0, 10) });
export const toPlace = ({ city, region, country }) => link("photos", { city, region, country });
export const toConcept = (concept) => link("photos", { concept });
export const toAlbum = (name) => link("album", { name });

/** How the API's paths name a person: by one of their faces, or by name if only the files know them. */
export const who = ({ id, name }) => id ?? `name:${name}`;
export const toPerson = (person) => link("person", { who: who(person) });

/** The page's name, and its parameters. */
export function currentRoute() {
  const [, name = "ask", query] = location.hash.match(/^#\/([^?]+)(.*)/) ?? [];
  return { name, query: new URLSearchParams(query) };
}

/** Goes to a page, and draws it anew even if it is the one that shows. */
export function reopen(href) {
  history[href === location.hash ? "replaceState" : "pushState"](null, "", href);
  dispatchEvent(new HashChangeEvent("hashchange"));
}

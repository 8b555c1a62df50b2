import { get, post } from "../core/api.js";
import { h, icon } from "../core/dom.js";
import { count, joined, ranked } from "../core/format.js";
import { link } from "../core/links.js";
import { gallery } from "../grid/gallery.js";
import { Section } from "../grid/sections.js";
import { tabs, thumbnail } from "../ui/controls.js";
import { empty, heading } from "../ui/states.js";

const PAGE = 120;
const ORDERS = { relevance: "Best match", date: "Newest" };

const quoted = (words) => (/["“”]/.test(words) ? words : `“${words}”`);

/** How the words were understood. */
function reading({ why, results }) {
  const chips = (why?.plan ?? []).map((line) => h("span.chip", line));
  // A shop's name or a spoken line also brings concepts to mind, which played no part.
  const related = ranked(why?.concepts)
    .filter((name) => results.some((item) => name in item.concepts))
    .slice(0, 4)
    .map((name) => h("a.chip", { href: link("search", { q: name }) }, icon("tag"), name));
  return (
    chips.length && h("div.chips", { role: "group", "aria-label": "How the search was understood" }, chips, related)
  );
}

export default async function searchPage(query, signal) {
  const [q, like, order] = [query.get("q") ?? "", query.get("like"), query.get("order") ?? "relevance"];
  let log = !query.has("draft");
  const fetchPage = (cursor) => get("/search", { q, like, order, cursor, limit: PAGE, why: true, log });
  const title = q ? quoted(q) : like?.includes(",") ? "More like these" : "More like this";

  async function load() {
    let first;
    try {
      first = await fetchPage();
    } catch (error) {
      // A query that is half typed is often not yet valid.
      if (error.status !== 400) throw error;
      return {
        sections: [],
        above: heading(title),
        otherwise: empty("search", "That search can’t be read", error.message),
      };
    }
    log = false;
    const section = new Section(async (cursor) => {
      const { results, next } = cursor ? await fetchPage(cursor) : first;
      return { tiles: results, next };
    });
    const typos = Object.entries(first.corrected).map(([typed, meant]) => `“${typed}” read as “${meant}”`);
    const orders = Object.entries(ORDERS).map(([name, text]) => [
      text,
      link("search", { q, like, order: name }),
      name === order,
    ]);
    const results = `${first.more ? "At least " : ""}${count(first.total, "result")}`;
    const detail = h("span", { role: "status" }, joined(results, ...typos));
    const badge = like && h("span.cover", thumbnail(like.split(",")[0]));
    const ask = q && h("a.button", { href: link("ask", { q }) }, icon("ask"), "Ask it as a question");
    return {
      sections: [section],
      above: [heading(title, { detail, badge, actions: first.total > 1 && tabs("Order", orders) }), reading(first)],
      otherwise: empty("search", "No matches", "Try fewer or other words: a thing, a person, a place or a time.", ask),
    };
  }

  const onOpen = (item, rank) => q && post("/clicks", { query: q, item: item.id, rank });
  return gallery({ load, dated: order !== "relevance", live: false, context: { concept: q }, onOpen }, signal);
}

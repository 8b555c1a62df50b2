import { get } from "../core/api.js";
import { capital, count } from "../core/format.js";
import { toConcept, toSearch } from "../core/links.js";
import { cards, redrawnPage, titled } from "../ui/cards.js";
import { thumbnail } from "../ui/controls.js";
import { empty, heading } from "../ui/states.js";

export const conceptCard = (concept) => ({
  href: (concept.taught ? toSearch : toConcept)(concept.name),
  image: concept.cover && thumbnail(concept.cover),
  symbol: "tag",
  name: capital(concept.name),
  detail: count(concept.count),
});

export default function conceptsPage(_query, signal) {
  return redrawnPage(async () => {
    const { concepts } = await get("/concepts");
    const { true: taught, false: seen = [] } = Object.groupBy(concepts, (concept) => concept.taught);
    if (!concepts.length)
      return [
        heading("Concepts"),
        empty("tag", "No concepts yet", "The things and scenes in your photos appear here once they are read."),
      ];
    return [
      heading("Concepts", {
        detail: "What MemexQA sees in your photos. To add your own, select examples and choose “Teach these”.",
      }),
      taught
        ? [titled("Taught by you", null, cards(taught, conceptCard)), titled("Seen", null, cards(seen, conceptCard))]
        : cards(seen, conceptCard),
    ];
  }, signal);
}

import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { count } from "../core/format.js";
import { link, toPerson } from "../core/links.js";
import { cards, redrawnPage, titled } from "../ui/cards.js";
import { portrait } from "../ui/naming.js";
import { empty, heading } from "../ui/states.js";

export const personCard = (person) => ({
  href: toPerson(person),
  image: portrait(person),
  symbol: "person",
  name: person.name ?? "Add a name",
  detail: count(person.count),
});

async function nobody() {
  if ((await get("/recognition")).enabled)
    return empty("person", "No people yet", "People appear here once their faces are found in a few photos.");
  const settings = h("a.button", { href: link("settings", { tab: "privacy" }) }, "Settings");
  return empty("person", "Face grouping is off", "Turn it on to find and name the people in your photos.", settings);
}

export default function peoplePage(_query, signal) {
  return redrawnPage(async () => {
    const { people } = await get("/people", { limit: 1000 });
    const { named = [], unnamed } = Object.groupBy(people, (person) => (person.name ? "named" : "unnamed"));
    return [
      heading("People", { detail: people.length && "Name someone to search and ask about them." }),
      named.length && cards(named, personCard, ".round"),
      unnamed && titled("Not named yet", null, cards(unnamed, personCard, ".round")),
      !people.length && (await nobody()),
    ];
  }, signal);
}

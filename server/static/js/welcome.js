// What the page shows before the first question.

import * as api from "./api.js";
import { byId, element, setText } from "./dom.js";
import { suggest } from "./suggestions.js";

const NEWEST = 100;
const READY = [byId("welcome-title").textContent, byId("welcome-text").textContent];
const READING = ["Reading your photos", "The newest come first, and you can ask as soon as they are in."];
const EMPTY = ["No photos yet", "Run “memexqa add FOLDER”, and they will appear here as they are read."];
const STOPPED = ["No photos read yet", "The notice above says what is in the way."];
let suggestedFrom = 0;

function suggestionView({ question, item }, ask) {
  const picture = element("img", { src: api.address(item, "thumbnail"), alt: "" });
  const button = element("button", { onclick: () => ask(question) }, picture, element("span", {}, question));
  return element("li", {}, button);
}

export async function updateWelcome({ items, indexing, pending, problem }, ask) {
  const reading = indexing || (pending > 0 && !problem);
  const [title, text] = items > 0 ? READY : reading ? READING : problem ? STOPPED : EMPTY;
  setText(byId("welcome-title"), title);
  setText(byId("welcome-text"), text);

  // While indexing, suggestions change only when the library has doubled, so that they hold still to be clicked.
  const settled = suggestedFrom >= NEWEST || (reading && items < 2 * suggestedFrom);
  if (items === suggestedFrom || (items > 0 && settled)) return;
  suggestedFrom = items;
  try {
    const { results } = await api.search("photos", NEWEST);
    byId("suggestions").replaceChildren(...suggest(results).map((one) => suggestionView(one, ask)));
  } catch {
    suggestedFrom = 0; // The page works without suggestions; the next change of status tries again.
  }
}

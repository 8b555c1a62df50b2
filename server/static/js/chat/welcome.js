// What stands in the chat before the first question.

import { get } from "../core/api.js";
import { fill, h, icon } from "../core/dom.js";
import { link } from "../core/links.js";
import { onProgress } from "../core/progress.js";
import { noPhotos } from "../ui/adding.js";
import { notice } from "../ui/controls.js";
import { meter } from "../ui/meter.js";
import { strip } from "../ui/strip.js";

const REDRAW_MS = 10_000; // while indexing, the library changes all the time

export function welcome(ask, signal) {
  const node = h("div.welcome");
  const [recent, notices] = [h("div"), h("div")];
  const suggestions = h("ul.suggestions", { "aria-label": "Questions to try" });
  const progress = meter(signal);
  const greeting = [
    recent,
    h("h1", "What would you like to remember?"),
    h("p", "Ask about your photos and videos. Nothing leaves your computer."),
    notices,
    progress,
    suggestions,
  ];

  async function draw() {
    const [{ tiles }, { sample, folders }] = await Promise.all([get("/timeline", { limit: 6 }), get("/status")]);
    const settings = h("a", { href: link("settings") }, "Settings");
    const offline = folders.find((folder) => !folder.online);
    fill(recent, tiles.length && strip("Latest photos", tiles));
    fill(
      notices,
      sample &&
        notice("This is a sample library. For your own photos, run ", h("code", "make run PHOTOS=~/Pictures"), "."),
      offline && notice(`${offline.path} is offline, so its originals can’t be opened. See `, settings, "."),
    );
    const reply = await get("/suggestions");
    const entry = (text) =>
      h("li", h("button.choice", { type: "button", onclick: () => ask(text) }, icon("spark"), text));
    fill(suggestions, reply.suggestions.map(entry));
  }

  let drawn = {};
  onProgress(({ items, indexing, pending, problem, version, away }) => {
    if (away) return;
    const bare = !items && !indexing && !problem;
    if (bare !== drawn.bare) fill(node, bare ? [h("h1.spoken", "Ask"), noPhotos()] : greeting);
    drawn.bare = bare;
    progress.hidden = !pending && !problem;
    if (!items || version === drawn.version || (pending && Date.now() - drawn.at < REDRAW_MS)) return;
    drawn = { bare, version, at: Date.now() };
    draw();
  }, signal);
  return node;
}

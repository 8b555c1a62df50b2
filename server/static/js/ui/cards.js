import { fill, h, icon } from "../core/dom.js";
import { onChange } from "../core/progress.js";
import { button } from "./controls.js";

const AT_ONCE = 120;

/** A link, or with `onclick` a button. `image` may be missing. An `action` goes under it. */
function card({ href, onclick, image, symbol = "photo", name, detail, action }) {
  const content = [h("span.cover", icon(symbol), image), h("strong", name), detail && h("small", detail)];
  return h(
    "li",
    href ? h("a.card", { href }, content) : h("button.card", { type: "button", onclick }, content),
    action,
  );
}

/** A card for each record. Of a long list, more are drawn on request. `look` is ".wide" or ".round". */
export function cards(records, toCard, look = "") {
  const list = h(`ul.cards${look}`);
  const extend = () => {
    const added = records
      .slice(list.children.length, list.children.length + AT_ONCE)
      .map((record) => card(toCard(record)));
    list.append(...added);
    more.hidden = list.children.length === records.length;
    return added[0];
  };
  const more = button("Show more", () => extend().firstChild.focus());
  extend();
  return [list, more];
}

export function titled(title, action, ...content) {
  return h("section.group-of-cards", h("header", h("h2", title), action), content);
}

/** A scrolling page of what `draw()` resolves to, drawn again after each edit. */
export async function redrawnPage(draw, signal) {
  const page = h("div.page", await draw());
  onChange(async (own) => own && fill(page, await draw()), signal);
  return page;
}

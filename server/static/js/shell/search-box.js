// Searches as the owner types, and completes people, places, albums and concepts.

import { get } from "../core/api.js";
import { fill, h, icon } from "../core/dom.js";
import { currentRoute, link } from "../core/links.js";
import { iconButton } from "../ui/controls.js";

const PAUSE_MS = 250;
const SYMBOLS = { person: "person", place: "pin", album: "album", concept: "tag" };

/** `text` with as many of its last words as begin `name`, or one of its words, replaced by that name. */
function completed(text, name) {
  const words = text.trim().split(/\s+/);
  const begins = (_, from) => ` ${name}`.toLowerCase().includes(` ${words.slice(from).join(" ").toLowerCase()}`);
  return [...words.slice(0, words.findIndex(begins)), name].join(" ");
}

export function searchBox() {
  const input = h("input.bare", {
    role: "combobox",
    "aria-label": "Search your photos",
    "aria-controls": "completions",
    "aria-autocomplete": "list",
    "aria-expanded": false,
    placeholder: "Search your photos",
    autocomplete: "off",
    enterkeyhint: "search",
    maxlength: 2000,
  });
  const list = h("ul.completions", { id: "completions", role: "listbox", "aria-label": "Completions", hidden: true });
  const clear = iconButton("close", "Clear the search", () => {
    input.value = "";
    input.focus();
    search(true);
  });
  const form = h("form.search", { role: "search" }, icon("search"), input, clear, list);
  let timer;
  let active = -1;
  let latest = 0;

  function offer(options) {
    latest++;
    fill(list, options);
    list.hidden = !options.length;
    input.ariaExpanded = options.length > 0;
    highlight(-1);
  }

  function highlight(index) {
    active = index;
    for (const [number, option] of [...list.children].entries()) option.ariaSelected = number === index;
    input.setAttribute("aria-activedescendant", list.children[index]?.id ?? "");
  }

  /** A `draft` is still being typed: it stays out of the search log, and replaces the last in the history. */
  function search(draft) {
    clearTimeout(timer);
    const { name, query } = currentRoute();
    const [q, searching] = [input.value.trim(), name === "search"];
    if (!draft || !q) offer([]);
    if (!q && !searching) return;
    const href = q
      ? link("search", { q, order: searching ? query.get("order") : null, draft: draft || null })
      : link("photos");
    location[searching && query.has("draft") ? "replace" : "assign"](href);
  }

  async function complete() {
    const [text, mine] = [input.value.trim(), ++latest];
    const found = await get("/completions", { q: text.split(/\s+/).pop(), limit: 5 }).catch(() => ({}));
    if (mine !== latest) return;
    const option = (id, onclick, ...content) => h("li", { id: `completion-${id}`, role: "option", onclick }, content);
    const names = (found.completions ?? []).map(({ kind, name, count }, number) => {
      const choose = () => {
        input.value = completed(text, name);
        search(false);
      };
      return option(number, choose, icon(SYMBOLS[kind]), h("span", name), h("small", count.toLocaleString()));
    });
    const ask = () => {
      input.blur();
      location.assign(link("ask", { q: text }));
    };
    offer([...names, option("ask", ask, icon("ask"), h("span", `Ask “${text}”`))]);
  }

  input.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(() => search(true), PAUSE_MS);
    if (input.value.trim()) complete();
    else offer([]);
  };
  input.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const stops = list.children.length + 1;
    if (step) highlight(((active + 1 + step + stops) % stops) - 1);
    else if (event.key === "Escape") offer([]);
    else if (event.key === "Enter" && active >= 0) list.children[active].click();
    else return;
    event.preventDefault();
  };
  input.onblur = () => {
    clearTimeout(timer);
    offer([]);
  };
  list.onmousedown = (event) => event.preventDefault(); // or the input would blur, and close the list, before the click
  form.onsubmit = (event) => {
    event.preventDefault();
    search(false);
    if (matchMedia("(pointer: coarse)").matches) input.blur(); // puts the keyboard away
  };

  function follow() {
    const { name, query } = currentRoute();
    if (query.has("draft") && document.activeElement === input) return;
    offer([]);
    input.value = (name === "search" && query.get("q")) || "";
  }
  addEventListener("hashchange", follow);
  follow();
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.closest("input, dialog")) return;
    event.preventDefault();
    input.select();
    input.focus();
  });
  return form;
}

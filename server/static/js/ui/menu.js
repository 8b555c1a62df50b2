import { h, icon } from "../core/dom.js";
import { iconButton } from "./controls.js";

/** A button that opens a menu. `entries()` gives `[symbol, text, action]`, or nothing for one to leave out. */
export function menuButton(name, entries) {
  const opener = iconButton("more", name, () => open(opener, entries().filter(Boolean)), { "aria-haspopup": "menu" });
  return opener;
}

function open(opener, entries) {
  const rows = entries.map(([symbol, text, action]) => {
    const onclick = () => {
      menu.hidePopover();
      return action();
    };
    return h("button", { role: "menuitem", type: "button", onclick }, icon(symbol), text);
  });
  const { bottom, right } = opener.getBoundingClientRect();
  const style = { top: `${bottom + 4}px`, right: `${innerWidth - right}px` };
  const menu = h("div.menu", { popover: "auto", role: "menu", "aria-label": opener.ariaLabel, style }, rows);
  menu.ontoggle = (event) => event.newState === "closed" && menu.remove();
  menu.onkeydown = (event) => {
    event.stopPropagation();
    if (event.key === "Tab") menu.hidePopover();
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) rows.at((rows.indexOf(event.target) + step) % rows.length).focus();
  };
  opener.after(menu);
  menu.showPopover();
  rows[0].focus();
}

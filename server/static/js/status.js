// Keeps the indicator, its panel and the notices in step with the library.

import * as api from "./api.js";
import { byId, element, icon, setText } from "./dom.js";
import { count, fileName } from "./format.js";

const BUSY_POLL_MS = 1000;
const IDLE_POLL_MS = 4000;
const SKIPPED_SHOWN = 100;

function entry(symbol, text, aside, title = "") {
  const words = element("div", { title }, element("p", {}, text), element("p", { className: "small" }, aside));
  return element("li", {}, icon(symbol), words);
}

function section(title, entries) {
  return entries.length ? [element("h3", {}, title), element("ul", {}, ...entries)] : [];
}

function details({ items, pending, folders, skipped }) {
  const progress = element("progress", { max: items + pending, value: items, ariaLabel: "Indexing" });
  const unlisted = skipped.length - SKIPPED_SHOWN;
  return [
    element("p", {}, `${count(items, "item")} ready`, pending > 0 && `, ${count(pending, "file")} still to read`, "."),
    pending > 0 && progress,
    ...section(
      "Folders",
      folders.map(({ path, online }) => entry(online ? "folder" : "alert", path, online ? "Online" : "Offline")),
    ),
    ...section(
      `Skipped ${count(skipped.length, "file")}`,
      skipped.slice(0, SKIPPED_SHOWN).map(({ path, reason }) => entry("photo", fileName(path), reason, path)),
    ),
    unlisted > 0 && element("p", { className: "small" }, `“memexqa status” lists the other ${unlisted}.`),
  ].filter(Boolean);
}

function trouble({ problem, folders }) {
  if (problem) return `Indexing stopped. ${problem}`;
  const offline = folders.filter((folder) => !folder.online);
  if (offline.length === 0) return "";
  const subject = offline.length === 1 ? `${offline[0].path} is` : `${offline.length} folders are`;
  return `${subject} offline. You can still ask about the photos there.`;
}

function indicate(state, text, warning) {
  byId("status").dataset.state = state;
  setText(byId("status-text"), text);
  setText(byId("trouble"), warning);
  byId("trouble").hidden = !warning;
}

function render(status) {
  const warning = trouble(status);
  if (status.indexing) {
    indicate("busy", status.pending ? `${status.pending.toLocaleString()} to index` : "Indexing", warning);
  } else {
    const skipped = status.skipped.length ? ` · ${status.skipped.length.toLocaleString()} skipped` : "";
    indicate(warning ? "warning" : "ready", count(status.items, "item") + skipped, warning);
  }
  byId("sample").hidden = !status.sample;
  byId("status-details").replaceChildren(...details(status));
}

/** Polls for as long as the page is open and in view, and calls `onChange` with each new status. */
export async function watchStatus(onChange) {
  let last = "";
  for (;;) {
    let busy = false;
    try {
      const status = await api.status();
      busy = status.indexing || status.pending > 0;
      if (JSON.stringify(status) !== last) {
        last = JSON.stringify(status);
        render(status);
        onChange(status);
      }
    } catch (error) {
      last = "";
      indicate("warning", "Not connected", error.message);
    }
    await new Promise((resolve) => setTimeout(resolve, busy ? BUSY_POLL_MS : IDLE_POLL_MS));
    // Browsers hold animation frames back while a tab is out of view.
    await new Promise(requestAnimationFrame);
  }
}

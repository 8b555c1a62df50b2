// Follows the library as it is indexed and edited.

import { get } from "./api.js";
import { count, joined, timeLeft } from "./format.js";

const BUSY_MS = 1500;
const IDLE_MS = 8000;

const events = new EventTarget();
let latest = null;
let timer;

/** Calls `listener` with each reply of /progress, beginning with the last. `away` is set while there is none. */
export function onProgress(listener, signal) {
  events.addEventListener("progress", () => listener(latest), { signal });
  if (latest) listener(latest);
}

/** Calls `listener(true)` after an edit made on this page, and `listener(false)` after any other change. */
export function onChange(listener, signal) {
  events.addEventListener("change", (event) => listener(event.detail), { signal });
}

export function edited() {
  events.dispatchEvent(new CustomEvent("change", { detail: true }));
  poll();
}

async function poll() {
  const before = latest?.version;
  latest = await get("/progress").catch(() => ({ ...latest, away: true }));
  events.dispatchEvent(new Event("progress"));
  if (before !== undefined && before !== latest.version) {
    events.dispatchEvent(new CustomEvent("change", { detail: false }));
  }
  clearTimeout(timer);
  if (!document.hidden) timer = setTimeout(poll, latest.indexing || latest.away ? BUSY_MS : IDLE_MS);
}

export function startProgress() {
  document.addEventListener("visibilitychange", poll);
  poll();
}

/** What indexing is doing, as a headline and a detail. */
export function describe({ away, problem, indexing, pending, deepening, items, seconds_left: seconds }) {
  const left = (files) => joined(`${count(files, "file")} to go`, seconds && timeLeft(seconds));
  if (away) return ["Not connected", "Trying again"];
  if (problem) return ["Indexing stopped", problem];
  if (!indexing) return pending ? ["Indexing is paused", left(pending)] : ["Up to date", count(items)];
  if (pending) return ["Adding your photos", left(pending)];
  return deepening ? ["Reading text, faces and speech", left(deepening)] : ["Looking for changes", count(items)];
}

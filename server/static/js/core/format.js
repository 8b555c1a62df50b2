// Records, worded for people.

/** Shows the photographer's clock as it was, whatever this browser's zone, by treating it as UTC. */
const wallClock = (iso) => new Date(iso.length > 10 ? `${iso.slice(0, 19)}Z` : iso);

const formats = new Map();

function clockFormat(options) {
  const key = JSON.stringify(options);
  if (!formats.has(key)) formats.set(key, new Intl.DateTimeFormat(undefined, { ...options, timeZone: "UTC" }));
  return formats.get(key);
}

const clock = (options) => (iso) => clockFormat(options).format(wallClock(iso));

export const day = clock({ dateStyle: "medium" });
export const fullDay = clock({ dateStyle: "full" });
export const weekday = clock({ weekday: "short", year: "numeric", month: "short", day: "numeric" });
export const month = clock({ year: "numeric", month: "short" });
export const dayOfYear = clock({ month: "long", day: "numeric" });
export const time = clock({ timeStyle: "short" });
export const days = (first, last) =>
  clockFormat({ dateStyle: "medium" }).formatRange(wallClock(first), wallClock(last));

/** When something happened in the app itself, on this browser's clock. */
export const instant = (iso) => new Date(iso).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

export function today() {
  const now = new Date();
  return new Date(now - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

export const count = (n, one = "item", many = `${one}s`) => `${n.toLocaleString()} ${n === 1 ? one : many}`;
export const fileName = (path) => path.split(/[\\/]/).pop() || path;
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const joined = (...parts) => parts.filter(Boolean).join(" · ");
export const place = (found) => [...new Set([found?.city ?? found?.region, found?.country])].filter(Boolean).join(", ");

export function duration(seconds) {
  const digits = new Date(Math.round(seconds) * 1000).toISOString().slice(11, 19);
  return digits.replace(/^(00:)?0?/, "");
}

export function timeLeft(seconds) {
  if (seconds < 60) return "under a minute left";
  if (seconds < 5400) return `about ${count(Math.round(seconds / 60), "minute")} left`;
  return `about ${count(Math.round(seconds / 3600), "hour")} left`;
}

/** The names in a map of scores, highest first. */
export const ranked = (scores) => Object.keys(scores ?? {}).sort((a, b) => scores[b] - scores[a]);

/** What a screen reader says in place of the picture. A timeline's tile has only the kind and the date. */
export function label(item) {
  const subject = item.title || item.description || ranked(item.concepts)[0];
  const parts = [capital(item.kind), subject, day(item.taken_at), time(item.taken_at), place(item.place)];
  return parts.filter(Boolean).join(", ");
}

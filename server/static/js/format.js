// Records, worded for people.

/** Shows the photographer's clock as it was, whatever this browser's zone, by treating it as UTC. */
function clock(item, options) {
  return new Date(`${item.taken_at.slice(0, 19)}Z`).toLocaleString(undefined, { ...options, timeZone: "UTC" });
}

export const day = (item) => clock(item, { dateStyle: "medium" });
export const fullDay = (item) => clock(item, { dateStyle: "full" });
export const time = (item) => clock(item, { timeStyle: "short" });

export const count = (number, noun) => `${number.toLocaleString()} ${noun}${number === 1 ? "" : "s"}`;
export const fileName = (path) => path.split(/[\\/]/).pop();

export function place({ place: found }) {
  return found ? [...new Set([found.city ?? found.region, found.country])].filter(Boolean).join(", ") : "";
}

export function duration(seconds) {
  const whole = Math.round(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/** The item's concepts, surest first. */
export function concepts(item) {
  return Object.keys(item.concepts).sort((a, b) => item.concepts[b] - item.concepts[a]);
}

/** What a screen reader says in place of the picture. */
export function label(item) {
  const subject = item.title || item.description || concepts(item)[0];
  return [item.kind === "video" ? "Video" : "Photo", subject, day(item), place(item)].filter(Boolean).join(", ");
}

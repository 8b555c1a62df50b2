import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { count, days, joined } from "../core/format.js";
import { link } from "../core/links.js";
import { mapOf } from "../ui/places.js";
import { gone, heading } from "../ui/states.js";
import { openPoints } from "./places.js";
import { timelinePage } from "./timeline.js";

export default async function tripPage(query, signal) {
  const trip = (await get("/trips")).trips.find(({ id }) => String(id) === query.get("id"));
  if (!trip) return gone("trip", link("trips"));
  const { points } = await get("/map", { trip: trip.id });
  const map = points.length && h("div.route", mapOf(points, { open: openPoints }));
  const above = (total) => {
    const detail = joined(days(trip.first, trip.last), trip.countries.join(", "), count(total));
    return [heading(trip.name, { detail, back: link("trips") }), map];
  };
  return timelinePage({ trip: trip.id }, { above }, signal);
}

import { get } from "../core/api.js";
import { count, days, joined } from "../core/format.js";
import { link } from "../core/links.js";
import { cards, redrawnPage } from "../ui/cards.js";
import { thumbnail } from "../ui/controls.js";
import { empty, heading } from "../ui/states.js";

export const tripCard = (trip) => ({
  href: link("trip", { id: trip.id }),
  image: thumbnail(trip.cover),
  name: trip.name,
  detail: joined(days(trip.first, trip.last), count(trip.count)),
});

export default function tripsPage(_query, signal) {
  return redrawnPage(async () => {
    const { trips } = await get("/trips");
    const none = empty(
      "trip",
      "No trips yet",
      "A trip is a run of days away from home. MemexQA finds them from where your photos were taken.",
    );
    return [
      heading("Trips", { detail: trips.length && count(trips.length, "trip") }),
      trips.length ? cards(trips, tripCard, ".wide") : none,
    ];
  }, signal);
}

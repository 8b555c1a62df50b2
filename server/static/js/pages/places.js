import { get } from "../core/api.js";
import { count, joined } from "../core/format.js";
import { link, toPlace } from "../core/links.js";
import { cards, redrawnPage, titled } from "../ui/cards.js";
import { thumbnail } from "../ui/controls.js";
import { mapOf } from "../ui/places.js";
import { empty, heading } from "../ui/states.js";

export const placeCard = (place) => ({
  href: toPlace(place),
  image: thumbnail(place.cover),
  name: place.city ?? place.region ?? place.country,
  detail: joined(place.country, count(place.count)),
});

/** Shows the items in the smallest box that holds these points' boxes. */
export function openPoints(points) {
  const boxes = points.map((point) => point.box.split(",").map(Number));
  const box = [Math.min, Math.min, Math.max, Math.max].map((outer, side) => outer(...boxes.map((one) => one[side])));
  location.assign(link("photos", { box: box.join(), title: points[0].city }));
}

export default function placesPage(_query, signal) {
  return redrawnPage(async () => {
    const [{ places }, { points }] = await Promise.all([get("/places"), get("/map", { cell: 0.05 })]);
    if (!places.length) {
      return [
        heading("Places"),
        empty(
          "pin",
          "No places yet",
          "Photos that know where they were taken appear on a map here. You can also give a photo its place.",
        ),
      ];
    }
    const countries = new Set(places.map((place) => place.country)).size;
    return [
      heading("Places", { detail: `${count(places.length, "place")} in ${count(countries, "country", "countries")}` }),
      points.length && mapOf(points, { open: openPoints, free: true }),
      titled("Most photographed", null, cards(places, placeCard)),
    ];
  }, signal);
}

import { h } from "../core/dom.js";

/** A map that fills in once its code, which is large, has loaded. See `drawMap` for the arguments. */
export function mapOf(points, options = {}) {
  const node = h("div.map", { role: "group", "aria-label": "Map" });
  import("./map.js").then(({ drawMap }) => drawMap(node, points, options));
  return node;
}

/** The items that have a position, as a map's points. */
export function pointsOf(items) {
  return items
    .filter((item) => item.latitude !== null)
    .map((item) => ({
      latitude: item.latitude,
      longitude: item.longitude,
      count: 1,
      cover: item.id,
      city: item.place?.city,
      item,
    }));
}

// A Leaflet map of country outlines that the server draws, with a picture for each cluster of items.

import * as leaflet from "/vendor/leaflet/leaflet-src.esm.js";
import { get } from "../core/api.js";
import { h, svg } from "../core/dom.js";
import { count, joined } from "../core/format.js";
import { thumbnail } from "./controls.js";

const TILE = 512;
const CLOSEST = 11; // the outlines hold no more detail
const MARKER = 46;
const APART = 72; // pixels between markers

// A tile reaches a pixel into its neighbours, or a seam would show between zoom levels.
const OVERLAPPING = { viewBox: `0 0 ${TILE + 1} ${TILE + 1}`, width: "100.2%", height: "100.2%" };

const styled = new Promise((resolve) => {
  document.head.append(h("link", { rel: "stylesheet", href: "/vendor/leaflet/leaflet.css", onload: resolve }));
});

const Outlines = leaflet.GridLayer.extend({
  createTile({ x, y, z }, done) {
    const path = svg("path");
    // Leaflet counts zoom in tiles of 256 pixels, so one of 512 belongs to the level before.
    get(`/map/outlines/${z - 1}/${x}/${y}`).then((tile) => {
      path.setAttribute("d", tile.path);
      done();
    }, done);
    return h("div", svg("svg", { ...OVERLAPPING, "aria-hidden": true }, path));
  },
});

/** Joins points that would overlap at the map's zoom. The largest gives the cluster its place, name and picture. */
function clusters(map, points) {
  const found = [];
  const view = map.getBounds().pad(0.3);
  for (const point of points.filter(({ latitude, longitude }) => view.contains([latitude, longitude]))) {
    const pixel = map.project([point.latitude, point.longitude]);
    const near = found.find((cluster) => cluster.pixel.distanceTo(pixel) < APART);
    if (near) near.members.push(point);
    else found.push({ pixel, members: [point] });
  }
  return found.map(({ members }) => members);
}

const boundsOf = (points) => leaflet.latLngBounds(points.map((point) => [point.latitude, point.longitude]));

function marker(map, members, open) {
  const [{ latitude, longitude, cover, city }] = members;
  const total = members.reduce((sum, point) => sum + point.count, 0);
  const others = new Set(members.map((point) => point.city)).size - 1;
  const name = city && (others ? `${city} +${others}` : city);
  const html = h(
    "div",
    h("span.cover", thumbnail(cover)),
    total > 1 && h("b", total.toLocaleString()),
    name && h("small", name),
  );
  const icon = leaflet.divIcon({ html, className: "marker", iconSize: [MARKER, MARKER] });
  const choose = () => {
    if (others && map.getZoom() < CLOSEST) map.fitBounds(boundsOf(members), { padding: [APART, APART] });
    else open(members);
  };
  const options = { icon, title: joined(name, count(total)), interactive: Boolean(open), keyboard: Boolean(open) };
  return leaflet
    .marker([latitude, longitude], options)
    .on("click", choose)
    .on("keypress", (event) => event.originalEvent.key === "Enter" && choose());
}

/**
 * Draws `points`, each {latitude, longitude, count, cover, city}, in `node`. `open(points)` is called for a chosen
 * cluster. A map that is not `free` leaves the wheel and the finger to the page around it.
 */
export async function drawMap(node, points, { open, free = false }) {
  await styled;
  let map;
  // A map needs its size, which it has only once it is in the page, and loses on leaving it.
  const observer = new ResizeObserver(() => {
    if (node.clientWidth) return map ? map.invalidateSize() : start();
    if (!map || node.isConnected) return;
    observer.disconnect();
    map.remove();
  });
  observer.observe(node);

  function start() {
    map = leaflet.map(node, {
      zoomSnap: 0.25,
      fadeAnimation: false,
      maxZoom: CLOSEST,
      maxBounds: [
        [-85, -200],
        [85, 200],
      ],
      attributionControl: false,
      zoomControl: Boolean(open),
      zoomAnimation: false, // one that is under way when its map is removed would throw
      scrollWheelZoom: free,
      dragging: free || !leaflet.Browser.mobile,
    });
    map.fitBounds(boundsOf(points), { padding: [MARKER, MARKER + 8], maxZoom: 5 });
    new Outlines({ tileSize: TILE, minNativeZoom: 1 }).addTo(map);
    const markers = leaflet.layerGroup().addTo(map);
    const mark = () => {
      if (node.contains(document.activeElement)) node.focus({ preventScroll: true });
      markers.clearLayers();
      for (const members of clusters(map, points)) markers.addLayer(marker(map, members, open));
    };
    map.on("moveend", mark);
    mark();
  }
}

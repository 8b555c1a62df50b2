// What is known of an item, and the means to correct it.

import { get } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { capital, duration, fileName, fullDay, joined, place, ranked, time } from "../core/format.js";
import { toAlbum, toDay, toPerson, toPlace, toSearch } from "../core/links.js";
import { cards } from "../ui/cards.js";
import { iconButton, removableChip, row, spinner } from "../ui/controls.js";
import * as edits from "../ui/edits.js";
import { facePicture, nameFace } from "../ui/naming.js";
import { mapOf, pointsOf } from "../ui/places.js";
import { failure } from "../ui/states.js";

const MOST_CONCEPTS = 10;
const SLOW_MS = 250;
const DATE_NOTES = {
  owner: "set by you",
  filename: "from the file’s name",
  modified: "a guess, from the file’s age",
};

const part = (title, entries, wrap = "div.chips") => entries.length && h("section", h("h3", title), h(wrap, entries));
const chip = (href, text) => h("a.chip", { href }, text);

function facts(item) {
  const offset = item.taken_at.match(/[+-]\d\d:\d\d$/)?.[0];
  const when = joined(time(item.taken_at), offset && `GMT${offset}`, DATE_NOTES[item.date_source]);
  const position = item.latitude !== null && `${item.latitude.toFixed(4)}, ${item.longitude.toFixed(4)}`;
  const where = item.place ? h("a", { href: toPlace(item.place) }, place(item.place)) : h("span.quiet", "No place");
  const size = joined(`${item.width} × ${item.height}`, item.duration_seconds && duration(item.duration_seconds));
  const edit = (name, change) => iconButton("edit", name, change);
  return h(
    "ul.rows",
    row(
      "text",
      item.description ?? h("span.quiet", "No description"),
      null,
      edit("Change description", () => edits.changeDescription(item)),
    ),
    row(
      "calendar",
      h("a", { href: toDay(item.taken_at) }, fullDay(item.taken_at)),
      when,
      edit("Change date", () => edits.changeDate([item])),
    ),
    row(
      "pin",
      where,
      position,
      edit("Change place", () => edits.changePlace([item])),
    ),
    row("photo", fileName(item.path), size),
  );
}

function people(item, faces) {
  const faceCard = (face) => ({
    onclick: () => nameFace(face),
    image: facePicture(face.id),
    symbol: "person",
    name: face.name ?? "Add name",
  });
  const unseen = item.people.filter((name) => !faces.some((face) => face.name === name));
  const named =
    unseen.length &&
    h(
      "div.chips",
      unseen.map((name) => chip(toPerson({ name }), name)),
    );
  return part("People", [faces.length && cards(faces, faceCard, ".round"), named].filter(Boolean), "div.stack");
}

function recorded(passages, seek) {
  const { speech = [], sound = [], print = [] } = Object.groupBy(passages, (passage) => passage.modality);
  const line = ({ start, text }) =>
    h("button.choice", { onclick: () => seek(start ?? 0) }, h("small", duration(start ?? 0)), text);
  return [
    part("Transcript", speech.map(line), "div.transcript"),
    part("Sounds", sound.map(line), "div.transcript"),
    part(
      "Printed text",
      print.map(({ text }) => h("p", text)),
      "div.printed",
    ),
  ];
}

function concepts(item) {
  const entry = (name) =>
    removableChip(h("a", { href: toSearch(name) }, name), `Not ${name}`, () => edits.reject(item, name));
  return part("Concepts", ranked(item.concepts).slice(0, MOST_CONCEPTS).map(entry));
}

/** What made a search find the item, strongest first. */
function reasons(why) {
  return part(
    "Found by",
    ranked(why).map((name) => h("span.chip", capital(name), h("small", `${Math.round(100 * why[name])}%`))),
  );
}

/** `seek(seconds)` moves the video that is showing. `onLoad(item)` is given the item as it now is. */
export function detailsPanel({ seek, onLoad }) {
  const node = h("section.details", { "aria-label": "Details", tabindex: 0 });
  let latest = 0;

  async function describe({ id, why }, mine) {
    const [item, { passages }, { faces }] = await Promise.all(
      ["", "/passages", "/faces"].map((rest) => get(`/items/${id}${rest}`)),
    );
    if (mine === latest) onLoad(item);
    const points = pointsOf([item]);
    return [
      h("h2", item.title ?? "Details"),
      facts(item),
      reasons(why),
      recorded(passages, seek),
      people(item, faces),
      part(
        "Albums",
        item.albums.map((name) => chip(toAlbum(name), name)),
      ),
      part(
        "Tags",
        item.tags.map((name) => chip(toSearch(name), name)),
      ),
      concepts(item),
      points.length && mapOf(points),
      part(
        item.files.length > 1 ? "Files" : "File",
        item.files.map((path) => h("p.quiet", path)),
        "div.stack",
      ),
    ];
  }

  async function show(tile) {
    const mine = ++latest;
    const slow = setTimeout(() => mine === latest && fill(node, spinner("Loading")), SLOW_MS);
    const parts = await describe(tile, mine).catch((error) => failure(error, () => show(tile)));
    clearTimeout(slow);
    if (mine !== latest) return;
    if (node.contains(document.activeElement)) node.focus();
    fill(node, parts);
  }

  return { node, show };
}

// One person: their photos once they have a name, and their faces, to check or to name.

import { get, patch, post } from "../core/api.js";
import { h } from "../core/dom.js";
import { count, day, joined } from "../core/format.js";
import { link, reopen, toPerson } from "../core/links.js";
import { edited } from "../core/progress.js";
import { cards, redrawnPage } from "../ui/cards.js";
import { button, tabs } from "../ui/controls.js";
import { choice, field, formDialog } from "../ui/dialog.js";
import { menuButton } from "../ui/menu.js";
import { facePicture, nameFace, namePerson, portrait } from "../ui/naming.js";
import { gone, heading } from "../ui/states.js";
import { view } from "../ui/strip.js";
import { timelinePage } from "./timeline.js";

const showAnew = (person) => reopen(toPerson(person));

function setBirthday(path, person) {
  return formDialog({
    title: "Birthday",
    text: `With it you can ask about ${person.name} at any age.`,
    content: [
      field("Born on", "born", { type: "date", value: person.born }),
      person.born && choice("withdraw", "yes", "Forget it"),
    ],
    submit: ({ born, withdraw }) => patch(path, { born: withdraw ? null : born }).then(showAnew),
  });
}

export default async function personPage(query, signal) {
  const who = query.get("who");
  const path = `/people/${encodeURIComponent(who)}`;
  const person = await get(path).catch((error) => (error.status === 404 ? null : Promise.reject(error)));
  if (!person) return gone("person", link("people"));
  const checking = !person.name || query.has("faces");

  function above(total) {
    const views = [
      ["Photos", link("person", { who }), !checking],
      ["Faces", link("person", { who, faces: 1 }), checking],
    ];
    const menu = menuButton("Person options", () => [
      ["edit", "Change name", () => namePerson(person, showAnew)],
      ["calendar", "Set birthday", () => setBirthday(path, person)],
      ...person.spellings.map((spelling) => [
        "person",
        `Separate “${spelling}” again`,
        () => post("/spellings", { spelling }).then(showAnew),
      ]),
    ]);
    return heading(person.name ?? "Who is this?", {
      back: link("people"),
      badge: h("span.cover.round", portrait(person)),
      detail: joined(count(total), person.born && `born ${day(person.born)}`),
      actions: person.name
        ? [person.cover && tabs("View", views), menu]
        : button("Add a name", () => namePerson(person, showAnew), { look: ".primary" }),
    });
  }

  if (!checking) return timelinePage({ person: person.name }, { above }, signal);

  function faceCard(face) {
    const open = async () => view(await get(`/items/${face.item}`), []);
    const split = () => patch("/faces", { faces: [face.id], name: null }).then(edited);
    const action = person.name
      ? button("Correct", () => nameFace(face), { look: ".plain" })
      : button("Someone else", split, { look: ".plain" });
    return {
      onclick: open,
      image: facePicture(face.id),
      symbol: "person",
      name: h("span.spoken", "Open this photo"),
      action,
    };
  }
  return redrawnPage(async () => {
    const { faces } = await get(`${path}/faces`, { limit: 1000 });
    return [
      above(person.count),
      h("p.hint", "The least typical faces come first, so that mistakes stand out."),
      cards(faces, faceCard, ".round"),
    ];
  }, signal);
}

// Giving names to people and to single faces.

import { faceAddress, get, patch } from "../core/api.js";
import { h } from "../core/dom.js";
import { who } from "../core/links.js";
import { edited } from "../core/progress.js";
import { picture } from "./controls.js";
import { choice, field, formDialog } from "./dialog.js";

export const facePicture = (id) => picture(faceAddress(id), { loading: "lazy" });

/** Their clearest face or, if only the files name them, their initial. */
export function portrait({ cover, name }) {
  return cover ? facePicture(cover) : h("span.initial", { "aria-hidden": true }, [...name][0].toUpperCase());
}

async function nameDialog({ face, name, extra, submit, ...words }) {
  const options = (await get("/people")).people.map((person) => person.name).filter(Boolean);
  const content = [
    face && h("span.cover.round.portrait", facePicture(face)),
    field("Name", "name", { value: name, options }),
    extra,
  ];
  return formDialog({ ...words, content, submit });
}

/** `renamed(person)` is given the person as they now are, merged with any other of that name. */
export function namePerson(person, renamed = edited) {
  return nameDialog({
    title: person.name ? "Change name" : "Who is this?",
    text: "The name goes on all their photos. If someone already has it, the two become one person.",
    face: person.cover,
    name: person.name,
    submit: (values) => patch(`/people/${encodeURIComponent(who(person))}`, values).then(renamed),
  });
}

/** Names the group of a face that has no name yet, and otherwise corrects this face alone. */
export function nameFace({ id, name }) {
  if (!name) return namePerson({ id, cover: id });
  return nameDialog({
    title: "Who is this?",
    text: "This changes only this face.",
    face: id,
    name,
    extra: choice("withdraw", "yes", `This is not ${name}`),
    submit: (values) => patch("/faces", { faces: [id], name: values.withdraw ? null : values.name }).then(edited),
  });
}

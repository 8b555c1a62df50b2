// What can be done to one item or to many. Each resolves to whether it was done.

import { get, patch, post } from "../core/api.js";
import { h } from "../core/dom.js";
import { count } from "../core/format.js";
import { toAlbum, toSearch } from "../core/links.js";
import { edited } from "../core/progress.js";
import { session } from "../core/session.js";
import { thumbnail } from "./controls.js";
import { choice, field, formDialog } from "./dialog.js";
import { toast } from "./toast.js";

const ids = (items) => items.map((item) => item.id);
const visit = (href) => () => location.assign(href);

async function correct(items, fields) {
  await patch("/items", { items: ids(items), ...fields });
  edited();
}

function correction(items, name, title, text, input) {
  return formDialog({
    title,
    text: `${text} Your ${items.length === 1 ? "file stays as it is" : "files stay as they are"}.`,
    content: [input, choice("withdraw", "yes", "Go back to what the file says")],
    submit: (values) => correct(items, { [name]: values.withdraw ? null : values[name] }),
  });
}

export function changeDate(items) {
  const input = field("Date and time", "taken_at", { type: "datetime-local", value: items[0].taken_at.slice(0, 16) });
  const text = items.length === 1 ? "Use the time where it was taken." : `All ${count(items.length)} get this time.`;
  return correction(items, "taken_at", "Change date", text, input);
}

export function changePlace(items) {
  const input = field("Place", "place", { value: items[0].place?.city, placeholder: "Lisbon, Portugal" });
  return correction(items, "place", "Change place", "Give a city, or a latitude and longitude.", input);
}

export function changeDescription(item) {
  const input = field("Description", "description", { value: item.description });
  return correction([item], "description", "Change description", "Searches and answers read it.", input);
}

export async function setHidden(items, hidden) {
  await correct(items, { hidden });
  const undo = () => correct(items, { hidden: !hidden });
  if (session.owner) toast(`${count(items.length)} ${hidden ? "hidden" : "back in your library"}`, ["Undo", undo]);
  else toast(`${count(items.length)} hidden. To undo it, use the computer that runs MemexQA.`);
  return true;
}

export async function download(items) {
  const { url } = await post("/downloads", { items: ids(items) });
  h("a", { href: url, download: "" }).click();
  return true;
}

export async function addToAlbum(items) {
  const own = (await get("/albums")).albums.filter((album) => album.id !== null);
  const rows = own.map(({ id, name, cover, count: size }) =>
    choice("id", id, h("span.cover", cover && thumbnail(cover)), h("span", name, h("small", count(size)))),
  );
  return formDialog({
    title: "Add to album",
    content: [field("New album", "name"), rows.length && h("div.choices", rows)],
    action: "Create",
    async submit({ id, name }) {
      const album = await (id
        ? patch(`/albums/${id}`, { add: ids(items) })
        : post("/albums", { name, items: ids(items) }));
      edited();
      toast(`${count(items.length)} added to ${album.name}`, ["View", visit(toAlbum(album.name))]);
    },
  });
}

export async function removeFromAlbum(items, album) {
  const change = (how) => patch(`/albums/${album.id}`, { [how]: ids(items) }).then(edited);
  await change("remove");
  toast(`${count(items.length)} removed from ${album.name}`, ["Undo", () => change("add")]);
  return true;
}

export function teach(items) {
  return formDialog({
    title: "Teach a concept",
    text: "Name what these show, then search and ask by that name. Three to five examples work best.",
    content: [
      h(
        "div.examples",
        items.slice(0, 5).map((item) => h("span.cover", thumbnail(item.id))),
      ),
      field("Name", "name", { placeholder: "Grandma’s teapot" }),
    ],
    action: "Teach",
    async submit({ name }) {
      const lesson = await post("/lessons", { name, items: ids(items) });
      edited();
      toast(`Learned “${lesson.name}”`, ["Find more", visit(toSearch(lesson.name))]);
    },
  });
}

export async function reject(item, concept) {
  await post("/rejections", { concept, item: item.id });
  edited();
  toast(`Noted: this is not “${concept}”`);
  return true;
}

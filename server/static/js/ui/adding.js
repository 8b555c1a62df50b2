// The two ways to bring photos in: a folder of the server's, or an upload.

import { get, post } from "../core/api.js";
import { fill, h, icon } from "../core/dom.js";
import { count } from "../core/format.js";
import { edited } from "../core/progress.js";
import { session } from "../core/session.js";
import { button, iconButton } from "./controls.js";
import { field, formDialog } from "./dialog.js";
import { empty } from "./states.js";
import { toast } from "./toast.js";

export async function addFolder() {
  const path = field("Folder", "path", { spellcheck: "false" });
  const input = path.querySelector("input");
  const browser = h("div.folders");

  // A toast would lie behind the dialog.
  const explain = (error) => fill(browser.querySelector("[role=status]"), h("span.problem", error.message));
  const visit = (where) => enter(where).catch(explain);

  async function enter(where) {
    const found = await get("/directories", { path: where });
    const within = browser.contains(document.activeElement);
    const row = (to) => h("button.choice", { type: "button", onclick: () => visit(to.path) }, icon("folder"), to.name);
    input.value = found.path;
    fill(
      browser,
      h(
        "div.chips",
        iconButton("back", "Up one folder", () => visit(found.parent), { disabled: !found.parent }),
        found.shortcuts.map((to) => h("button.chip", { type: "button", onclick: () => visit(to.path) }, to.name)),
      ),
      h("div.choices", found.directories.map(row), !found.directories.length && h("p.quiet", "No folders inside")),
      h("p.quiet", { role: "status" }, found.added ? "Already in your library" : mediaNote(found.media)),
    );
    if (within) browser.querySelector(".choice, :enabled")?.focus();
  }

  // What is listed belongs to the path as it was.
  input.oninput = () => {
    const look = button("Look inside", () => visit(input.value), { look: ".plain", symbol: "folder" });
    fill(browser.querySelector(".choices"), look);
    fill(browser.querySelector("[role=status]"));
  };

  await enter();
  return formDialog({
    title: "Add a folder",
    text: "MemexQA reads the folder and all inside it, follows it as it changes, and never alters a file.",
    content: [path, browser],
    action: "Add this folder",
    submit: (values) => post("/folders", values).then(edited),
  });
}

const mediaNote = (files) => `${count(files, "photo or video", "photos and videos")} directly in this folder`;

export function chooseUploads() {
  const input = h("input", { type: "file", multiple: true, onchange: () => upload([...input.files]) });
  input.click();
}

export async function upload(files) {
  const refusals = [];
  for (const [done, file] of files.entries()) {
    toast(`Uploading ${done + 1} of ${files.length}…`);
    const form = new FormData();
    form.append("file", file);
    await post("/uploads", form).catch((error) => refusals.push(error.message));
  }
  edited();
  const added = `${count(files.length - refusals.length, "file")} uploaded`;
  toast(refusals.length ? `${added}, ${refusals.length} refused. ${refusals[0]}` : added);
}

/** What stands in for the photos before there are any. */
export function noPhotos() {
  return empty(
    "photo",
    "No photos yet",
    "Show MemexQA where your photos and videos are. They stay where they are, and nothing leaves your computer.",
    session.owner && button("Add a folder", addFolder, { look: ".primary", symbol: "folder" }),
    button("Upload", chooseUploads, { symbol: "upload" }),
  );
}

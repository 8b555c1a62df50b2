// Folders, indexing, and what the owner has told MemexQA about the library.

import { get, put, remove } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { capital, count, day, fileName, joined } from "../core/format.js";
import { link, toSearch } from "../core/links.js";
import { edited, onProgress } from "../core/progress.js";
import { session } from "../core/session.js";
import { addFolder } from "../ui/adding.js";
import { button, iconButton, row } from "../ui/controls.js";
import { field, formDialog } from "../ui/dialog.js";
import { meter } from "../ui/meter.js";
import { toast } from "../ui/toast.js";
import { confirmed, panel, rows } from "./panel.js";

const STEPS = {
  shots: ["play", "Video scenes"],
  faces: ["person", "Faces"],
  print: ["text", "Printed text"],
  soundtrack: ["sound", "Speech and sounds"],
};

/** `uploads` is the path of the library's own folder. */
function folderRow({ path, online }, uploads) {
  if (path === uploads) return row("upload", "Uploads", ["Part of the library, and of its backups", h("br"), path]);
  const text = `Its photos leave your library. No file in ${path} is touched, and your corrections return if you add it again.`;
  const forget = confirmed("Remove this folder?", text, "Remove", () => remove("/folders", { path }));
  const detail = online ? path : h("span.problem", `${path} is offline`);
  return row(
    online ? "folder" : "alert",
    fileName(path),
    detail,
    session.owner && iconButton("trash", `Remove ${path}`, forget),
  );
}

function stepRow({ step, done, waiting, failed, problem }) {
  const counts = joined(
    `${count(done, "file")} read`,
    waiting && `${waiting.toLocaleString()} to go`,
    failed && `${failed.toLocaleString()} failed`,
  );
  return row(...STEPS[step], problem ? h("span.problem", problem) : counts);
}

function skippedPanel(signal) {
  const [summary, list] = [h("span"), h("ul.rows")];
  let cursor;
  let known;
  async function extend(from) {
    const { skipped, total, next } = await get("/skipped", { cursor: from, limit: 20 });
    const entries = skipped.map(({ path, reason }) => row("alert", fileName(path), [reason, h("br"), path]));
    fill(list, from && [...list.children], entries);
    fill(
      summary,
      total
        ? `${count(total, "file")} could not be read.`
        : "None. Files that can’t be read are listed here, with the reason.",
    );
    list.hidden = !total;
    more.hidden = !next;
    cursor = next;
  }
  const more = button("Show more", () => extend(cursor), { hidden: true });
  onProgress(({ skipped }) => {
    if (skipped !== known) extend();
    known = skipped;
  }, signal);
  return panel("Skipped files", summary, null, list, more);
}

function homePanel(homes) {
  const set = (city, since) => put("/homes", { city, since: since || null }).then(edited);
  const content = () => [
    field("City", "city"),
    field("Since (leave empty for always)", "since", { type: "date", required: false }),
  ];
  const add = () =>
    formDialog({ title: "Set your home", content: content(), submit: ({ city, since }) => set(city, since) });
  const entry = ({ city, country, since, inferred }) => {
    const detail = joined(since && `Since ${day(since)}`, inferred ? "Worked out from your photos" : "Set by you");
    return row(
      "home",
      `${city}, ${country}`,
      detail,
      !inferred && iconButton("trash", `Forget ${city}`, () => set(null, since)),
    );
  };
  return panel("Home", "Days away from it are trips.", button("Set home", add), rows(homes.map(entry)));
}

function lessonRow({ name, examples, rejected }) {
  const forget = confirmed(`Forget “${name}”?`, "Its examples and corrections are dropped.", "Forget", () =>
    remove(`/lessons/${encodeURIComponent(name)}`),
  );
  const detail = joined(
    examples.length && count(examples.length, "example"),
    rejected.length && count(rejected.length, "correction"),
  );
  return row("teach", h("a", { href: toSearch(name) }, name), detail, iconButton("trash", `Forget ${name}`, forget));
}

function copiesPanel() {
  const entry = (symbol, name, detail) => {
    const onclick = () => toast(`Preparing your ${name}. The download starts when it is ready.`);
    const attributes = { href: `/api/v1/${name}`, download: "", "aria-label": `Download the ${name}`, onclick };
    return row(symbol, capital(name), detail, h("a.button", attributes, "Download"));
  };
  const restoring = ["To go back to it, stop MemexQA and run ", h("code", "memexqa restore FILE"), "."];
  return panel(
    "Backup and export",
    "The photos in your own folders are in neither: back those up as usual.",
    null,
    rows([
      entry("lock", "backup", ["Your uploads, names, albums, corrections and conversations. ", restoring]),
      entry("text", "export", "What is known of each item, and all that you told MemexQA, as JSON Lines."),
    ]),
  );
}

export async function libraryPanels(signal) {
  const [status, { homes }, { lessons }, { uploads }] = await Promise.all([
    get("/status"),
    get("/homes"),
    get("/lessons"),
    session.owner ? get("/folders") : {},
  ]);
  const steps = h("div");
  let unfinished;
  const showSteps = ({ second_pass: passes }) => {
    const begun = passes.filter((pass) => pass.done + pass.waiting + pass.failed || pass.problem);
    unfinished = passes.some((pass) => pass.waiting && !pass.problem);
    steps.hidden = !begun.length;
    fill(steps, rows(begun.map(stepRow)));
  };
  showSteps(status);
  let left;
  onProgress(({ deepening, indexing }) => {
    // A few files may come and go between two replies.
    if (left !== undefined && (left !== deepening || (unfinished && !deepening && !indexing)))
      get("/status").then(showSteps);
    left = deepening;
  }, signal);
  const add = session.owner && button("Add a folder", addFolder, { look: ".primary", symbol: "plus" });
  const about = session.owner
    ? "Read, followed as they change, and never altered."
    : "They are managed on the computer that runs MemexQA.";
  return [
    panel("Folders", about, add, rows(status.folders.map((folder) => folderRow(folder, uploads)))),
    panel("Indexing", null, null, meter(signal), steps),
    skippedPanel(signal),
    homePanel(homes),
    panel(
      "Taught concepts",
      "What you taught with “Teach this”, and corrected with “Not this”.",
      null,
      rows(lessons.map(lessonRow)),
    ),
    session.owner &&
      panel(
        "Hidden items",
        "They stay out of the timeline, searches and answers, and off paired devices.",
        h("a.button", { href: link("photos", { hidden: true }) }, "Show hidden"),
      ),
    session.owner && copiesPanel(),
  ];
}

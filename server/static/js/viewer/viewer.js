// One item at a time, over the page, with its details beside it.

import { itemAddress } from "../core/api.js";
import { h, phoneWidth, setText } from "../core/dom.js";
import { day, joined, time } from "../core/format.js";
import { toSimilar } from "../core/links.js";
import { onChange } from "../core/progress.js";
import { iconButton, iconLink } from "../ui/controls.js";
import * as edits from "../ui/edits.js";
import { menuButton } from "../ui/menu.js";
import { placeToasts } from "../ui/toast.js";
import { detailsPanel } from "./details.js";
import { listenForGestures } from "./gestures.js";
import { showMedia } from "./media.js";

let detailed = !phoneWidth.matches;

/**
 * `neighbour(item, step)` gives the item after (1) or before (-1), if there is one. `concept` is what the items were
 * found as, `album` holds them, and `hidden` says that they are. `onClose(item)` is told where the viewer was left.
 */
export function openViewer(first, { neighbour, concept, album, hidden, onClose }) {
  if (document.querySelector(".viewer")) return;
  const closed = new AbortController();
  const { signal } = closed;
  let item;
  let player;
  let around = {};

  const media = h("div.media");
  const details = detailsPanel({ seek: (seconds) => player.seek(seconds), onLoad: showCaption });
  const caption = h("p", { role: "status" });
  const similar = iconLink("similar", "More like this");
  const download = iconLink("download", "Download", null, { download: "" });
  const info = iconButton("info", "Details", () => showDetails(!detailed));
  const steps = new Map([
    [-1, iconButton("left", "Previous", () => go(-1))],
    [1, iconButton("right", "Next", () => go(1))],
  ]);
  for (const step of steps.values()) step.classList.add("step");

  /** For an edit that takes the item out of the list that is being viewed. */
  const leaving = (edit) => async () => {
    const next = (await around[1]) ?? (await around[-1]);
    await edit();
    if (next) show(next);
    else dialog.close();
  };
  const menu = menuButton("More actions", () => [
    ["plus", "Add to album", () => edits.addToAlbum([item])],
    ["teach", "Teach this", () => edits.teach([item])],
    concept && ["no", `Not “${concept}”`, leaving(() => edits.reject(item, concept))],
    album?.id && ["no", "Remove from album", leaving(() => edits.removeFromAlbum([item], album))],
    [hidden ? "eye" : "hide", hidden ? "Unhide" : "Hide", leaving(() => edits.setHidden([item], !hidden))],
  ]);
  const close = iconButton("back", "Close", () => dialog.close(), { autofocus: true });
  const stage = h("div.stage", h("header", close, caption, similar, download, info, menu), media, [...steps.values()]);
  const dialog = h("dialog.viewer", { "aria-label": "Viewer" }, stage, details.node);

  function show(next) {
    item = next;
    player = showMedia(media, item);
    showCaption(item);
    similar.href = toSimilar(item.id);
    download.href = itemAddress(item.id, "original");
    showDetails(detailed);
    lookAround();
  }

  function showCaption({ taken_at: at }) {
    setText(caption, joined(day(at), !phoneWidth.matches && time(at)));
  }

  function lookAround() {
    const from = item;
    around = { 1: neighbour(from, 1), "-1": neighbour(from, -1) };
    for (const [step, control] of steps) {
      Promise.resolve(around[step]).then((other) => {
        if (item !== from) return;
        control.ariaDisabled = !other;
        if (other && step > 0) new Image().src = itemAddress(other.id, "preview");
      });
    }
  }

  async function go(step) {
    const [from, other] = [item, await around[step]];
    if (other && item === from) show(other);
  }

  function showDetails(on) {
    detailed = on;
    info.ariaExpanded = on;
    details.node.hidden = !on;
    if (on) details.show(item);
  }

  addEventListener(
    "keydown",
    (event) => {
      if (event.target.closest(".sheet, .map, video, input") || event.altKey || event.ctrlKey || event.metaKey) return;
      const action = { ArrowLeft: () => go(-1), ArrowRight: () => go(1), i: () => showDetails(!detailed) }[event.key];
      if (action) event.preventDefault();
      action?.();
    },
    { signal },
  );
  listenForGestures(media, {
    left: () => go(1),
    right: () => go(-1),
    up: () => showDetails(true),
    down: () => (detailed ? showDetails(false) : dialog.close()),
  });
  onChange((own) => own && showDetails(detailed), signal);

  // The viewer has an entry in the history, so that Back closes it. A link out of it takes that entry's place.
  history.pushState("viewer", "");
  addEventListener("popstate", () => dialog.close(), { signal });
  dialog.onclick = (event) => {
    const href = event.target.closest("a[href^='#']")?.hash;
    if (!href || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    if (href === location.hash) dialog.close();
    else location.replace(href);
  };
  dialog.onclose = () => {
    closed.abort();
    player.stop();
    dialog.remove();
    placeToasts();
    if (history.state === "viewer") history.back();
    onClose?.(item);
  };

  document.body.append(dialog);
  show(first);
  dialog.showModal();
  placeToasts();
}

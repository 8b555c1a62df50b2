// One item at a time, large, in a modal dialog.

import { address } from "./api.js";
import { detailsView } from "./details.js";
import { byId, element } from "./dom.js";
import { label } from "./format.js";

const dialog = byId("viewer");
let items = [];
let index = 0;

/** Replaces `shown` with the thumbnail and a note, unless the viewer has moved on. */
function fallBack(shown, item, note) {
  if (!shown.isConnected) return;
  shown.replaceWith(element("img", { src: address(item, "thumbnail"), alt: label(item) }));
  byId("media-note").textContent = note;
}

function photo(item) {
  // The thumbnail is already in the cache, and stands in while the preview is made.
  const shown = element("img", { src: address(item, "thumbnail"), alt: label(item) });
  const preview = element("img", { src: address(item, "preview"), alt: label(item) });
  preview.decode().then(
    () => shown.replaceWith(preview),
    () => fallBack(shown, item, "The original can’t be read now, so this is its thumbnail."),
  );
  return shown;
}

function video(item) {
  const player = element("video", {
    src: address(item, "original"),
    poster: address(item, "thumbnail"),
    ariaLabel: label(item),
    controls: true,
    autoplay: true,
    playsInline: true,
  });
  player.onerror = () => fallBack(player, item, "This video can’t be played here. Try downloading it.");
  return player;
}

function show(wanted) {
  const item = items[wanted];
  if (!item) return;
  index = wanted;
  byId("media").replaceChildren(item.kind === "video" ? video(item) : photo(item));
  byId("media-note").textContent = "";
  byId("details").replaceChildren(detailsView(item));
  byId("download").href = address(item, "original");
  byId("viewer-position").textContent = `${index + 1} of ${items.length}`;
  // Unlike `disabled`, this lets a button keep the focus when the end is reached.
  byId("previous").ariaDisabled = String(index === 0);
  byId("next").ariaDisabled = String(index === items.length - 1);
}

export function openViewer(evidence, start) {
  items = evidence;
  show(start);
  dialog.showModal();
}

byId("previous").onclick = () => show(index - 1);
byId("next").onclick = () => show(index + 1);
byId("viewer-close").onclick = () => dialog.close();
byId("details-toggle").onclick = () => {
  byId("details").hidden = !byId("details").hidden;
  byId("details-toggle").ariaExpanded = String(!byId("details").hidden);
};
dialog.onclose = () => byId("media").querySelector("video")?.remove();
addEventListener("keydown", (event) => {
  if (!dialog.open) return;
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  // In a focused player, the arrows seek.
  if (step && !event.altKey && !event.metaKey && event.target.tagName !== "VIDEO") show(index + step);
});

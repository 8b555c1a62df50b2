import { gallery } from "../grid/gallery.js";
import { timelineSections } from "../grid/sections.js";
import { empty } from "../ui/states.js";

/** A page of the timeline under `filters`. `above(total)` and `otherwise()` are as for a gallery. */
export function timelinePage(filters, { above, otherwise = nothing, context }, signal) {
  async function load() {
    const { total, sections } = await timelineSections(filters);
    return { sections, above: above(total), otherwise: otherwise() };
  }
  return gallery({ load, context }, signal);
}

const nothing = () => empty("photo", "Nothing here", "No photo or video in your library fits this.");

import { get, patch, remove } from "../core/api.js";
import { count, days, joined } from "../core/format.js";
import { link, toAlbum } from "../core/links.js";
import { field, formDialog } from "../ui/dialog.js";
import { menuButton } from "../ui/menu.js";
import { empty, gone, heading } from "../ui/states.js";
import { timelinePage } from "./timeline.js";

function rename({ id, name }) {
  const submit = async (values) => location.replace(toAlbum((await patch(`/albums/${id}`, values)).name));
  return formDialog({ title: "Rename album", content: field("Name", "name", { value: name }), submit });
}

function discard({ id, name }) {
  const submit = () => remove(`/albums/${id}`).then(() => location.replace(link("albums")));
  return formDialog({
    title: `Delete ${name}?`,
    text: "Its photos stay in your library.",
    action: "Delete",
    danger: true,
    submit,
  });
}

export default async function albumPage(query, signal) {
  const album = (await get("/albums")).albums.find(({ name }) => name === query.get("name"));
  if (!album) return gone("album", link("albums"));
  const actions =
    album.id &&
    menuButton("Album options", () => [
      ["edit", "Rename", () => rename(album)],
      ["trash", "Delete album", () => discard(album)],
    ]);
  const above = (total) => {
    const detail = joined(count(total), album.first && days(album.first, album.last), !album.id && "from your files");
    return heading(album.name, { detail, back: link("albums"), actions });
  };
  const otherwise = () => empty("album", "This album is empty", "Select photos anywhere, and add them to it.");
  return timelinePage({ album: album.name }, { above, otherwise, context: { album } }, signal);
}

import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { count, joined, month } from "../core/format.js";
import { link, toAlbum } from "../core/links.js";
import { cards, redrawnPage } from "../ui/cards.js";
import { thumbnail } from "../ui/controls.js";
import { empty, heading } from "../ui/states.js";

export const albumCard = (album) => ({
  href: toAlbum(album.name),
  image: album.cover && thumbnail(album.cover),
  symbol: "album",
  name: album.name,
  detail: joined(count(album.count), album.last && month(album.last)),
});

export default function albumsPage(_query, signal) {
  return redrawnPage(async () => {
    const { albums } = await get("/albums");
    const browse = h("a.button.primary", { href: link("photos") }, "Choose photos");
    const none = empty(
      "album",
      "No albums yet",
      "Select some photos or search results, and add them to an album.",
      browse,
    );
    return [
      heading("Albums", { detail: albums.length && count(albums.length, "album") }),
      albums.length ? cards(albums, albumCard) : none,
    ];
  }, signal);
}

// Gives the installed app a page of its own while the server is away. It stores nothing of the library.

const CACHE = "offline";
const OFFLINE = "/static/offline.html";
const KEPT = [OFFLINE, "/static/css/base.css", "/static/css/controls.css", "/static/logo.svg"];

addEventListener("install", (event) => event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(KEPT))));

addEventListener("fetch", (event) => {
  const { pathname } = new URL(event.request.url);
  const standIn = pathname === "/" ? OFFLINE : KEPT.find((path) => path === pathname);
  if (standIn) event.respondWith(fetch(event.request).catch(() => caches.match(standIn)));
});

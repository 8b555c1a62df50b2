import { link } from "../core/links.js";
import { redrawnPage } from "../ui/cards.js";
import { tabs } from "../ui/controls.js";
import { heading } from "../ui/states.js";
import { devicePanels } from "./devices.js";
import { libraryPanels } from "./library.js";
import { privacyPanels } from "./privacy.js";

const TABS = [
  ["library", "Library", libraryPanels],
  ["devices", "Devices", devicePanels],
  ["privacy", "Privacy", privacyPanels],
];

export default async function settingsPage(query, signal) {
  const [current, , panels] = TABS.find(([tab]) => tab === query.get("tab")) ?? TABS[0];
  const actions = tabs(
    "Settings",
    TABS.map(([tab, text]) => [text, link("settings", { tab }), tab === current]),
  );
  const page = await redrawnPage(async () => [heading("Settings", { actions }), await panels(signal)], signal);
  page.classList.add("settings");
  return page;
}

import { get, post, put, remove } from "../core/api.js";
import { h } from "../core/dom.js";
import { instant, joined } from "../core/format.js";
import { edited } from "../core/progress.js";
import { session } from "../core/session.js";
import { button, iconButton, notice, row, toggle } from "../ui/controls.js";
import { formDialog, openDialog } from "../ui/dialog.js";
import { confirmed, panel, rows } from "./panel.js";

async function pair() {
  const { code, link, qr, reachable } = await post("/codes");
  const dialog = openDialog(
    "Pair a device",
    h(
      "div.body.pairing",
      h("p", `Scan this with the phone’s camera, or open ${new URL(link).origin} and type the code.`),
      h("img", { src: qr, alt: "QR code of the pairing link", width: 208, height: 208 }),
      h("output", { "aria-label": "One-time code" }, code),
      h("p.quiet", "It works once, for ten minutes."),
      !reachable && notice("Only this computer can open it. For a phone, first turn on “Home network”."),
      h(
        "footer",
        button("Done", () => dialog.close(), { look: ".primary" }),
      ),
    ),
  );
  dialog.addEventListener("close", edited);
}

function deviceRow({ id, name, created_at: since, owner }) {
  const revoke = confirmed(`Sign out ${name}?`, "It will need a new code to get back in.", "Sign out", () =>
    remove(`/devices/${id}`),
  );
  const mine = id === session.id;
  const detail = joined(mine && "This browser", `Paired ${instant(since)}`);
  return row(owner ? "computer" : "phone", name, detail, !mine && iconButton("trash", `Sign out ${name}`, revoke));
}

async function ownerPanels() {
  const [{ devices }, { shared, url, fingerprint }] = await Promise.all([get("/devices"), get("/network")]);
  const share = toggle("Home network", shared, (on) => put("/network", { shared: on }).then(edited));
  const certificate = h("a.button.plain", { href: "/api/v1/certificate", download: "" }, "Download");
  const details = shared
    ? [
        row("home", url, "The address for your other devices"),
        fingerprint && row("lock", "Certificate", fingerprint, certificate),
      ]
    : [];
  return [
    panel(
      "Devices",
      "Those that can see your library.",
      button("Pair a device", pair, { look: ".primary", symbol: "plus" }),
      rows(devices.map(deviceRow)),
    ),
    panel("Home network", "Lets paired devices on your network connect, encrypted.", share, rows(details)),
  ];
}

export async function devicePanels() {
  const wayBack = session.owner
    ? "To manage your library again, you will have to restart MemexQA and open the link that it prints."
    : "You will need a new code to get back in.";
  const leave = () => remove("/session").then(() => location.reload());
  const signOut = button("Sign out", () =>
    formDialog({ title: "Sign out of this browser?", text: wayBack, action: "Sign out", danger: true, submit: leave }),
  );
  return [
    session.owner && (await ownerPanels()),
    panel("This browser", `Signed in as ${session.device}.`, signOut),
    panel(
      "API",
      "All that this app does, for your own programs.",
      h("a.button", { href: "/api/v1/docs" }, "Browse the API"),
    ),
  ];
}

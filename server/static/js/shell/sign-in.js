import { get, post } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { session } from "../core/session.js";

const codeInLink = () => new URLSearchParams(location.hash.slice(1)).get("code");

/** A name that the owner will know in the list of devices. */
function deviceName() {
  const find = (names) => Object.keys(names).find((name) => navigator.userAgent.includes(names[name]));
  const browser = find({ Edge: "Edg", Firefox: "Firefox", Chrome: "Chrome", Safari: "Safari" }) ?? "Browser";
  const system = find({ iPhone: "iPhone", iPad: "iPad", Android: "Android", Mac: "Mac", Windows: "Win", Linux: "X11" });
  return system ? `${browser} on ${system}` : browser;
}

/** Resolves once this browser is signed in: by the link's code, by its cookie or by a typed code. */
export async function signIn() {
  // A link pasted into this tab differs only in its fragment, which loads nothing by itself.
  addEventListener("hashchange", () => codeInLink() && location.reload());
  const linked = codeInLink();
  if (linked) history.replaceState(null, "", location.pathname); // so that it is not bookmarked or shared

  const problem = h("p.problem", { id: "problem", role: "alert" });
  async function redeem(code) {
    try {
      return Object.assign(session, await post("/session", { code, name: deviceName() }));
    } catch (error) {
      problem.textContent = error.message;
    }
  }

  Object.assign(session, await get("/session"));
  if (linked && !session.owner) await redeem(linked);
  if (session.device !== null) return;

  const input = h("input", {
    "aria-label": "One-time code",
    "aria-describedby": "problem",
    placeholder: "XXXXX-XXXXX",
    autocomplete: "one-time-code",
    autocapitalize: "characters",
    spellcheck: "false",
    maxlength: 100,
    required: true,
  });
  const form = h("form", input, h("button.button.primary", "Sign in"));
  fill(
    document.body,
    h(
      "main.gate",
      h("img", { src: "/static/logo.svg", alt: "", width: 64, height: 64 }),
      h("h1", "Sign in to your photos"),
      h(
        "p",
        "Open the link that MemexQA printed when it started, or get a code from Settings on a signed-in computer.",
      ),
      form,
      problem,
      h("p.quiet", "A code works once, for ten minutes. This browser then stays signed in."),
    ),
  );
  input.focus();
  await new Promise((resolve) => {
    form.onsubmit = async (event) => {
      event.preventDefault();
      if (await redeem(input.value.trim())) resolve();
      else input.select();
    };
  });
}

import * as api from "./api.js";
import { byId } from "./dom.js";

/** Takes the code out of the address, so that it is not bookmarked or shared. */
function takeCodeFromLink() {
  const code = new URLSearchParams(location.hash.slice(1)).get("code");
  if (code) history.replaceState(null, "", location.pathname);
  return code;
}

async function redeem(code) {
  byId("sign-in-error").textContent = "";
  try {
    await api.signIn(code);
    return true;
  } catch (error) {
    byId("sign-in-error").textContent = error.message;
    return false;
  }
}

/** Resolves once this browser is signed in: by its cookie, by the link's code or by a typed one. */
export async function signIn() {
  // A link pasted into this tab differs only in its fragment, which loads nothing by itself.
  addEventListener("hashchange", () => location.reload());
  const code = takeCodeFromLink();
  if ((await api.session()).device !== null || (code && (await redeem(code)))) return;

  byId("sign-in").hidden = false;
  byId("code").focus();
  await new Promise((resolve) => {
    byId("sign-in-form").onsubmit = async (event) => {
      event.preventDefault();
      if (await redeem(byId("code").value.trim())) resolve();
      else byId("code").select();
    };
  });
  byId("sign-in").hidden = true;
}

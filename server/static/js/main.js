import * as api from "./api.js";
import { startChat } from "./chat.js";
import { byId } from "./dom.js";
import { signIn } from "./sign-in.js";
import { watchStatus } from "./status.js";
import { updateWelcome } from "./welcome.js";

async function start() {
  await signIn();
  byId("app").hidden = false;
  byId("sign-out").onclick = () => api.signOut().finally(() => location.reload());
  const ask = startChat();
  watchStatus((status) => updateWelcome(status, ask));
}

start().catch((error) => {
  console.error(error);
  byId("unreachable").hidden = false;
});

// The conversation: questions go out in order, and each answer takes the place of its placeholder.

import { answerView, failureView, waitingView } from "./answer.js";
import * as api from "./api.js";
import { byId, element } from "./dom.js";

const input = byId("question");
const newConversation = () => ({ id: undefined, queue: Promise.resolve() });
let conversation = newConversation();

function showWelcome(shown) {
  byId("welcome").hidden = !shown;
  byId("new-chat").hidden = shown;
}

/** On a touch screen, focus would raise the keyboard over the photos. */
function focusInput() {
  if (matchMedia("(pointer: coarse)").matches) input.blur();
  else input.focus();
}

function answerInto(turn, question) {
  const asked = conversation;
  const show = (view, spoken) => {
    turn.lastChild.replaceWith(view);
    if (!turn.isConnected) return;
    byId("announcer").textContent = spoken;
    if (!turn.nextSibling) turn.scrollIntoView({ block: "start" });
  };
  show(waitingView(), "Looking through your photos");
  // A follow-up needs the conversation's id, so it waits for the answer before it.
  asked.queue = asked.queue.then(async () => {
    try {
      const answer = await api.ask(question, asked.id);
      asked.id = answer.conversation;
      show(answerView(answer), answer.text);
    } catch (error) {
      if (error.status === 404) asked.id = undefined;
      const retry = () => {
        answerInto(turn, question);
        focusInput();
      };
      show(failureView(error.message, error.status !== 400 && retry), error.message);
    }
  });
}

function ask(question) {
  const heading = element("h2", { className: "question", dir: "auto" }, question);
  const turn = element("article", { className: "turn" }, heading, element("div"));
  showWelcome(false);
  byId("turns").append(turn);
  answerInto(turn, question);
  focusInput();
}

/** Wires up the chat, and returns the function that asks a question. */
export function startChat() {
  input.oninput = () => {
    byId("send").disabled = !input.value.trim();
  };
  byId("composer").onsubmit = (event) => {
    event.preventDefault();
    ask(input.value.trim());
    input.value = "";
    input.oninput();
  };
  byId("new-chat").onclick = () => {
    conversation = newConversation();
    byId("turns").replaceChildren();
    showWelcome(true);
    focusInput();
  };
  input.oninput();
  focusInput();
  return ask;
}

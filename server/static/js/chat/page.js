import { get, lines } from "../core/api.js";
import { fill, h, icon } from "../core/dom.js";
import { currentRoute, link, reopen } from "../core/links.js";
import { button, spinner } from "../ui/controls.js";
import { answerParts, evidence, sentence } from "./answer.js";
import { pastConversations } from "./history.js";
import { welcome } from "./welcome.js";

export default async function chatPage(query, signal) {
  let conversation = query.get("conversation") ?? undefined;
  const earlier = conversation ? (await get(`/conversations/${encodeURIComponent(conversation)}`)).answers : [];
  const past = pastConversations(() => reopen(link("ask")));
  const thread = h("div.thread", { tabindex: -1 });
  const announcer = h("p.spoken", { role: "status" });
  const begun = new AbortController();
  let queue = Promise.resolve(); // a follow-up needs the answer before it

  function addTurn(question) {
    if (!begun.signal.aborted) fill(thread, h("h1.spoken", "Conversation"));
    begun.abort();
    const [turn, asked] = [h("article.turn"), h("h2", question)];
    thread.append(turn);
    return (...parts) => {
      fill(turn, asked, parts);
      if (!turn.nextSibling) thread.scrollTop = turn.offsetTop;
    };
  }

  function keepInAddress() {
    // An open viewer has the history's last entry, and the chat's own comes back when it closes.
    if (history.state === "viewer") addEventListener("popstate", keepInAddress, { once: true, signal });
    else if (!signal.aborted && currentRoute().name === "ask")
      history.replaceState(null, "", link("ask", { conversation }));
  }

  async function answer(show, question, plan) {
    try {
      for await (const line of lines("/ask/stream", { question, conversation, plan })) {
        if (line.evidence)
          show(sentence(".waiting", spinner("Reading"), "Reading these…"), evidence("Evidence", line.evidence));
        if (!line.answer) continue;
        conversation = line.answer.conversation;
        show(answerParts(line.answer, ask));
        announcer.textContent = line.answer.text;
        keepInAddress();
        past.refresh();
      }
    } catch (error) {
      if (!("status" in error)) console.error(error);
      show(
        sentence(".failed", icon("alert"), error.message),
        button("Try again", () => ask(question, plan, show)),
      );
      announcer.textContent = error.message;
    }
  }

  function ask(question, plan, show = addTurn(question)) {
    show(sentence(".waiting", spinner("Looking"), "Looking through your photos…"));
    queue = queue.then(() => answer(show, question, plan));
  }

  const input = h("input.bare", {
    "aria-label": "Ask about your photos",
    placeholder: "Ask about your photos",
    autocomplete: "off",
    enterkeyhint: "send",
    maxlength: 2000,
    autofocus: matchMedia("(pointer: fine)").matches, // a phone's keyboard would cover the page
  });
  const onsubmit = (event) => {
    event.preventDefault();
    if (input.value.trim()) ask(input.value.trim());
    input.value = "";
  };
  const composer = h(
    "form.composer",
    { onsubmit },
    input,
    h("button.icon-button.primary", { "aria-label": "Ask" }, icon("send")),
  );

  for (const old of earlier) addTurn(old.question)(answerParts(old, ask));
  if (query.get("q")) ask(query.get("q"));
  if (!begun.signal.aborted) thread.append(welcome(ask, AbortSignal.any([signal, begun.signal])));
  past.refresh();
  return h("div.chat", { "data-title": "Ask" }, h("div.talk", past.bar, thread, composer, announcer), past.panel);
}

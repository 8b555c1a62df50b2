// The looks of a reply: on its way, answered, unknown and failed.

import { element, icon } from "./dom.js";
import { evidenceView } from "./evidence.js";

const UNSURE_BELOW = 0.5;

function card(className, symbol, text, after) {
  return element(
    "div",
    { className: `card ${className}` },
    element("span", { className: "badge" }, icon(symbol)),
    element("div", {}, element("p", { className: "sentence" }, text), after),
  );
}

export function waitingView() {
  const blanks = Array.from({ length: 4 }, () => element("div", { className: "blank" }));
  return element(
    "div",
    { className: "waiting", ariaHidden: "true" },
    element("div", { className: "blank line" }),
    element("div", { className: "evidence" }, ...blanks),
  );
}

export function answerView({ kind, value, text, confidence, evidence }) {
  // A search has its photos for an answer, whatever its value.
  const known = kind === "show" ? evidence.length > 0 : value !== null;
  const caution = element("p", { className: "note" }, icon("info"), "Not certain. Check it against your photos.");
  const advice = evidence.length ? "These photos may help." : "Try other words, or leave out a place or a date.";
  const hint = element("p", { className: "hint" }, advice);
  return element(
    "div",
    { className: "answer" },
    known ? element("p", { className: "sentence" }, text) : card("unknown", "search", text, hint),
    known && confidence < UNSURE_BELOW && caution,
    evidence.length > 0 && evidenceView(evidence),
  );
}

export function failureView(message, retry) {
  const button = retry && element("button", { className: "button", onclick: retry }, "Try again");
  return card("failure", "alert", message, button);
}

import { h, setText } from "../core/dom.js";
import { describe, onProgress } from "../core/progress.js";

/** What indexing is doing and how long it will take, kept current until `signal` aborts. */
export function meter(signal) {
  const [headline, detail, bar] = [h("strong"), h("span"), h("progress", { "aria-label": "Indexing", hidden: true })];
  const node = h("div.meter", headline, bar, detail);
  onProgress((progress) => {
    const { items, pending, indexing, away, problem } = progress;
    const words = describe(progress);
    setText(headline, words[0]);
    setText(detail, words[1]);
    node.classList.toggle("troubled", Boolean(away || problem));
    bar.hidden = !indexing || Boolean(away || problem);
    if (pending) bar.value = items / (items + pending);
    else bar.removeAttribute("value");
  }, signal);
  return node;
}

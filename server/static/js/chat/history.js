// Past conversations: beside the chat where there is room, and in a dialog where there is not.

import { get, remove } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { instant } from "../core/format.js";
import { currentRoute, link } from "../core/links.js";
import { button, iconButton } from "../ui/controls.js";
import { formDialog, openDialog } from "../ui/dialog.js";

export function pastConversations(startNew) {
  const [beside, inDialog] = [h("div"), h("div.choices")];

  function entry({ id, title, last_asked_at: at }) {
    const current = currentRoute().query.get("conversation") === id;
    const submit = async () => {
      await remove(`/conversations/${id}`);
      if (current) startNew();
      await refresh();
    };
    const confirm = () =>
      formDialog({ title: "Delete this conversation?", text: title, action: "Delete", danger: true, submit });
    return h(
      "li",
      h(
        "a.choice",
        { href: link("ask", { conversation: id }), "aria-current": current },
        h("span", title),
        h("small", instant(at)),
      ),
      iconButton("trash", `Delete ${title}`, confirm),
    );
  }

  async function refresh() {
    const { conversations } = await get("/conversations");
    for (const holder of [beside, inDialog]) {
      fill(
        holder,
        conversations.length
          ? h("ul.conversations", conversations.map(entry))
          : h("p.quiet", "Your conversations will be kept here."),
      );
    }
  }

  function open() {
    const close = button("Close", () => dialog.close(), { look: ".plain" });
    const dialog = openDialog("Past conversations", h("div.body", inDialog, h("footer", close)));
    inDialog.onclick = (event) => event.target.closest("a") && dialog.close();
  }

  const startButton = (look) => button("New conversation", startNew, { look, symbol: "compose" });
  return {
    refresh,
    panel: h("nav.past", { "aria-label": "Past conversations" }, startButton(""), h("h2", "Earlier"), beside),
    bar: h("header", button("Earlier", open, { look: ".plain", symbol: "clock" }), startButton(".plain")),
  };
}

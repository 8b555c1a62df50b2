// Builds elements without parsing markup, so captions and file names always stay text.

export const byId = (id) => document.getElementById(id);

/** An element with the given properties. Children that are null, false or empty are left out. */
export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

export function icon(name) {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("class", "icon");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(namespace, "use")).setAttribute("href", `/static/icons.svg#${name}`);
  return svg;
}

/** Writing the same text again would make a screen reader repeat it. */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

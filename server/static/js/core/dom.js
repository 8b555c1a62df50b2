// Builds elements without parsing markup, so captions and file names always stay text.

const SVG = "http://www.w3.org/2000/svg";

/** Replaces a node's children. Lists are flattened; null, false, 0 and "" are left out. */
export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return node;
}

function build(create, selector, rest) {
  const [tag, ...classes] = selector.split(".");
  const node = create(tag);
  node.classList.add(...classes);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name === "style") for (const rule of Object.entries(value)) node.style.setProperty(...rule);
    else if (name.startsWith("aria-") ? value != null : (value ?? false) !== false) node.setAttribute(name, value);
  }
  return fill(node, rest);
}

/** `h("a.card", { href, onclick }, ...children)`. The attributes may be left out. */
export const h = (selector, ...rest) => build((tag) => document.createElement(tag), selector, rest);
export const svg = (selector, ...rest) => build((tag) => document.createElementNS(SVG, tag), selector, rest);

export const icon = (name) =>
  svg("svg.icon", { "aria-hidden": true }, svg("use", { href: `/static/icons.svg#${name}` }));

/** Writing the same text again would make a screen reader repeat it. */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

export const clamp = (value, least, most) => Math.max(least, Math.min(value, most));

export const phoneWidth = matchMedia("(width < 760px)");

// Scrolls through content taller than a browser lets an element be (Firefox stops at 17.9 million pixels, and Chromium
// at 33.5 million device pixels). The element is a window onto the content, and is moved before its edge is reached.

import { clamp } from "../core/dom.js";

const WINDOW = 1_000_000;
const MARGIN = 50_000;

export class Viewport {
  /** Where in the content the element begins. */
  base = 0;
  total = 0;

  constructor(scroller, canvas) {
    Object.assign(this, { scroller, canvas });
  }

  get height() {
    return this.scroller.clientHeight;
  }

  /** Where in the content the view begins. It is negative while the page's heading shows. */
  get y() {
    return this.scroller.scrollTop - this.canvas.offsetTop + this.base;
  }

  moveTo(y) {
    const inside = y - this.base;
    const base = inside < MARGIN || inside > WINDOW - MARGIN ? Math.round(y - WINDOW / 2) : this.base;
    this.base = clamp(base, 0, this.total - WINDOW);
    const scrollTop = y - this.base + this.canvas.offsetTop;
    // Any write would end a touch screen's coasting.
    if (Math.abs(scrollTop - this.scroller.scrollTop) >= 1) this.scroller.scrollTop = scrollTop;
  }

  resize(total) {
    this.total = total;
    this.canvas.style.height = `${Math.min(total, WINDOW)}px`;
  }
}

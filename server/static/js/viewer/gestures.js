// Swipes, and a double click or tap to look closer.

const SWIPE_PIXELS = 60;

/** `swipes` has an action for each of left, right, up and down. */
export function listenForGestures(media, swipes) {
  let start = null;
  const zoomed = () => media.classList.contains("zoomed");

  function lookAt({ clientX, clientY }) {
    const { left, top } = media.getBoundingClientRect();
    for (const image of media.querySelectorAll("img"))
      image.style.transformOrigin = `${clientX - left}px ${clientY - top}px`;
  }

  function release() {
    start = null;
    media.style.translate = "";
  }

  media.ondblclick = (event) => {
    if (!event.target.matches("img")) return;
    lookAt(event);
    media.classList.toggle("zoomed");
  };
  media.onpointerdown = (event) => {
    const swiping = event.isPrimary && event.pointerType !== "mouse" && !event.target.closest(".seek");
    release();
    if (swiping && !zoomed() && visualViewport.scale === 1) start = event;
  };
  media.onpointermove = (event) => {
    if (zoomed()) lookAt(event);
    if (start) media.style.translate = `${event.clientX - start.clientX}px`;
  };
  media.onpointerup = (event) => {
    if (!start) return;
    const [x, y] = [event.clientX - start.clientX, event.clientY - start.clientY];
    release();
    if (Math.hypot(x, y) < SWIPE_PIXELS) return;
    if (Math.abs(x) > Math.abs(y)) (x < 0 ? swipes.left : swipes.right)();
    else (y < 0 ? swipes.up : swipes.down)();
  };
  media.onpointercancel = release;
}

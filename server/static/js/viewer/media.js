// Shows any photo or video: the server converts what the browser cannot decode.

import { itemAddress } from "../core/api.js";
import { fill, h, icon } from "../core/dom.js";
import { duration, label } from "../core/format.js";
import { iconButton, notice, picture } from "../ui/controls.js";

const unreadable = () => notice("The original can’t be read just now. Its drive may be offline.");

/** Fills `media` with the item. Returns `{seek(seconds), stop()}`. */
export function showMedia(media, item) {
  release(media);
  media.classList.remove("zoomed");
  const seek = (item.kind === "video" ? showVideo : showPhoto)(media, item);
  return { seek, stop: () => release(media) };
}

/** A video that has only left the page goes on downloading, and the server on converting it. */
function release(media) {
  const video = media.querySelector("video");
  fill(media);
  video?.removeAttribute("src");
  video?.load();
}

function showPhoto(media, item) {
  const onerror = () => large.isConnected && media.append(unreadable());
  const large = picture(itemAddress(item.id, "preview"), { alt: label(item), onerror });
  fill(media, picture(itemAddress(item.id, "thumbnail")), large);
}

function showVideo(media, item) {
  const video = h("video", {
    src: `${itemAddress(item.id, "original")}#t=${item.moment ?? 0}`,
    poster: itemAddress(item.id, "thumbnail"),
    "aria-label": label(item),
    controls: true,
    autoplay: true,
    playsinline: true,
  });
  let seekConverted = null;
  function convert() {
    if (!video.isConnected) return;
    if (seekConverted) return media.append(unreadable());
    seekConverted = playConverted(media, video, item);
  }
  video.onerror = convert;
  // A browser that knows the sound's codec but not the picture's reports no error.
  video.onloadedmetadata = () => video.videoWidth || convert();
  fill(media, video);
  return (seconds) => {
    if (seekConverted) return seekConverted(seconds);
    video.currentTime = seconds;
    video.play().catch(() => {}); // refused only if the video is left before it starts
  };
}

/** A converted stream cannot seek, so it has controls of its own, which ask for one that starts elsewhere. */
function playConverted(media, video, item) {
  const format = video.canPlayType('video/mp4; codecs="avc1.42E01E"') ? "mp4" : "webm";
  const length = item.duration_seconds ?? 0;
  const slider = h("input", { type: "range", "aria-label": "Position", max: length, step: "any" });
  const clock = h("span");
  const pause = iconButton("pause", "Play or pause", () => {
    if (video.ended) seek(0);
    else if (video.paused) video.play();
    else video.pause();
  });
  let start = 0;

  function seek(seconds) {
    start = Math.max(0, Math.min(seconds, length - 0.5));
    video.src = itemAddress(item.id, "video", { start, format });
  }

  video.controls = false;
  video.onplay = () => fill(pause, icon("pause"));
  video.onpause = () => fill(pause, icon("play"));
  video.ontimeupdate = () => {
    if (!slider.matches(":active")) slider.value = start + video.currentTime;
    fill(clock, `${duration(start + video.currentTime)} / ${duration(length)}`);
  };
  slider.onchange = () => seek(slider.valueAsNumber);
  media.append(h("div.seek", pause, slider, clock));
  seek(item.moment ?? 0);
  return seek;
}

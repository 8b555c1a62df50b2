import { startProgress } from "./core/progress.js";
import { drawFrame } from "./shell/frame.js";
import { preloadPage, startRouter } from "./shell/router.js";
import { signIn } from "./shell/sign-in.js";
import { failure } from "./ui/states.js";
import { toast } from "./ui/toast.js";

// An action that fails, and has no better place to say so, says it here.
addEventListener("unhandledrejection", (event) => {
  if (!("status" in Object(event.reason))) return;
  event.preventDefault();
  toast(event.reason.message);
});

try {
  preloadPage();
  await signIn();
  startRouter(drawFrame());
  startProgress();
  // Browsers refuse a worker on an address whose certificate they do not trust. The app works without one.
  navigator.serviceWorker?.register("/sw.js").catch(() => {});
} catch (error) {
  document.body.replaceChildren(failure(error, () => location.reload()));
}

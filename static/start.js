import init from "./page.js";

const root = document.documentElement;
// The page finds its worker and examples beside this script.
root.dataset.assets = new URL(".", import.meta.url).href;

/** Runs outside the wasm module, which cannot be trusted once it has panicked. @param {string} cause */
function showCrash(cause) {
  const link = document.querySelector("a#crash-link");
  if (!(link instanceof HTMLAnchorElement)) return;
  link.href = root.dataset.permalink ?? location.href;
  link.textContent = link.href;
  document.getElementById("crash-cause")?.replaceChildren(cause);
  document.getElementById("crash")?.removeAttribute("hidden");
  document.getElementById("app")?.remove();
}

/** @param {unknown} error */
function showIfTrap(error) {
  if (error instanceof WebAssembly.RuntimeError) showCrash(root.dataset.panic ?? error.message);
}

addEventListener("error", (event) => showIfTrap(event.error));
addEventListener("unhandledrejection", (event) => showIfTrap(event.reason));

await init().catch((error) => showCrash(String(error)));

// Without it (over plain HTTP, or in a sandboxed frame) the page works, only not offline.
navigator.serviceWorker?.register("service-worker.js").catch(() => {});

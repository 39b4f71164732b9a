const root = document.documentElement;
root.dataset.assets = import.meta.url.replace(/[^/]*$/, "");

/** A file of the site lies beside this script, or in kdscope.html has its address from unpack.js. @param {string} name */
const asset = (name) =>
  document.querySelector(`[data-asset="${name}"]`)?.getAttribute("data-url") ?? root.dataset.assets + name;

/** @param {string} fragment @param {string} listing */
const singlePage = async (fragment, listing) =>
  (await import(asset("single-page.js"))).singlePage(fragment, listing, asset);

// For web/src/browser/site.rs.
Object.assign(globalThis, { kdscope: { asset, singlePage } });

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

const module = fetch(asset("page_bg.wasm"));
await import(asset("page.js"))
  .then((page) => page.default({ module_or_path: module }))
  .catch((error) => showCrash(String(error)));

// Without it (over plain HTTP, or in a sandboxed frame) the page works, only not offline.
// Under `kdscope open` it would outlive the command, on a port that another program may get.
const isKept = !import.meta.url.startsWith("blob:") && !root.hasAttribute("data-served");
if (isKept) navigator.serviceWorker?.register("service-worker.js").catch(() => {});

// Keeps one release's files for use offline. scripts/finish-site fills in these two.
const RELEASE = "__RELEASE__";
const FILES = "__FILES__".split(" ");

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
// Copies of the site under other paths share this origin's caches.
const PREFIX = `kdscope ${worker.registration.scope} `;
const CACHE = PREFIX + RELEASE;
// How long the server has to send the page, before the kept one is shown.
const PATIENCE_MS = 3000;

async function install() {
  const page = await fetch("./", { cache: "no-cache" });
  // A proxy may still hold the previous page; the next visit tries again.
  if (!(await page.clone().text()).includes(RELEASE)) throw new Error("the page belongs to another release");
  const cache = await caches.open(CACHE);
  await cache.addAll(FILES.map((file) => `${RELEASE}/${file}`));
  await cache.put("./", page);
  await worker.skipWaiting();
}

async function activate() {
  const older = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  // Tabs that are still open need the previous release's worker.
  await Promise.all(older.slice(0, -1).map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** Assets never change under one name; only the page says which release is current. @param {Request} request */
async function respond(request) {
  if (request.mode !== "navigate") return (await caches.match(request, { ignoreVary: true })) ?? fetch(request);
  const kept = await caches.match("./", { cacheName: CACHE, ignoreVary: true });
  // Other files beside the page may be large, and the page is no stand-in for them.
  const path = new URL(request.url).pathname.replace(/index\.html$/, "");
  if (!kept || path !== new URL(worker.registration.scope).pathname) return fetch(request);
  /** @type {Promise<Response>} */
  const late = new Promise((give) => setTimeout(give, PATIENCE_MS, kept));
  return Promise.race([fetchWhole(request).catch(() => kept), late]);
}

/** A server can also fail, or stall after its headers. @param {Request} request */
async function fetchWhole(request) {
  const response = await fetch(request, { cache: "no-cache" });
  if (response.status >= 500) throw new Error(`the server answered ${response.status}`);
  await response.clone().arrayBuffer();
  return response;
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("fetch", (event) => event.respondWith(respond(event.request)));

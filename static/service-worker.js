// Keeps one release's files for use offline. scripts/finish-site fills in these two.
const RELEASE = "__RELEASE__";
const FILES = "__FILES__".split(" ");

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
// Copies of the site under other paths share this origin's caches.
const PREFIX = `kdscope ${worker.registration.scope} `;
const CACHE = PREFIX + RELEASE;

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
  const kept = () => caches.match("./", { cacheName: CACHE, ignoreVary: true });
  return fetch(request, { cache: "no-cache" }).catch(async () => (await kept()) ?? Response.error());
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("fetch", (event) => event.respondWith(respond(event.request)));

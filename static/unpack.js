// The only script of kdscope.html that runs from the file itself. It gives each file in the page an address.

/** @type {Record<string, string>} */
const TYPES = { js: "text/javascript", css: "text/css", svg: "image/svg+xml", wasm: "application/wasm" };

/** Workers get this function's source, so it must use nothing around it. @param {string} packed */
function unpack(packed) {
  const text = atob(packed);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

/** @param {string} name */
const packedFile = (name) => document.querySelector(`[data-asset="${name}"]`)?.textContent ?? "";

/** A worker from file:// can load nothing, so its script holds its module. @param {string} name */
async function contents(name) {
  const worker = name.match(/^(\w+)_loader\.js$/)?.[1];
  if (!worker) return [await unpack(packedFile(name))];
  const start = `\nwasm_bindgen({ module_or_path: (${unpack})("${packedFile(`${worker}_bg.wasm`)}") });`;
  return [await unpack(packedFile(`${worker}.js`)), start];
}

/** @type {Record<string, string>} */
const urls = {};
const elements = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-asset]"));
const addressing = [...elements].map(async (element) => {
  const name = element.dataset.asset ?? "";
  // The workers' modules are unpacked when they start.
  if (name.endsWith("_bg.wasm") && name !== "page_bg.wasm") return;
  const type = TYPES[name.split(".").pop() ?? ""];
  element.dataset.url = urls[name] = URL.createObjectURL(new Blob(await contents(name), { type }));
});
await Promise.all(addressing);

document.querySelector("link[rel=icon]")?.setAttribute("href", urls["icon.svg"]);
const styles = Object.assign(document.createElement("link"), { rel: "stylesheet", href: urls["styles.css"] });
await new Promise((done) => document.head.appendChild(styles).addEventListener("load", done));

const view = document.querySelector("meta[name=kdscope-view]")?.getAttribute("content");
if (view && !location.hash) history.replaceState(null, "", `#${view}`);
await import(urls["start.js"]);

export {};

// Save as a page: fills the empty elements of shell.html with the site's files, as scripts/single-page does.

const EMPTY_ASSET = /(?<=<script type="text\/plain" data-asset="([^"]+)">)(?=<\/script>)/g;

/** A file gzipped and in base64. @param {string} name @param {(name: string) => string} asset */
async function packed(name, asset) {
  const own = document.querySelector(`[data-asset="${name}"]`)?.textContent;
  if (own) return own;
  const gzipped = (await download(asset(name))).body?.pipeThrough(new CompressionStream("gzip"));
  const reader = new FileReader();
  reader.readAsDataURL(await new Response(gzipped).blob());
  await new Promise((done) => reader.addEventListener("loadend", done));
  return String(reader.result).split(",")[1];
}

/** @param {string} url */
async function download(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`cannot fetch ${url}`);
  return response;
}

/**
 * The view goes in as a link's fragment, and a listing is packed alike, so nothing that a file holds is ever written into the page as text.
 * @param {string} fragment @param {string} listing @param {(name: string) => string} asset
 */
export async function singlePage(fragment, listing, asset) {
  if (!/^[\w/]+$/.test(fragment + listing)) throw new Error("this is no link");
  const shell = await (await download(asset("shell.html"))).text();
  // Splitting puts each file's name where its contents belong.
  const parts = shell
    .replace('name="kdscope-view" content="', `$&${fragment}`)
    .replace('name="kdscope-listing" content="', `$&${listing}`)
    .split(EMPTY_ASSET);
  const filled = parts.map((part, index) => (index % 2 ? packed(part, asset) : part));
  return new Blob(await Promise.all(filled), { type: "text/html" });
}

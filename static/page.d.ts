/** wasm-bindgen writes page.js when the site is built. */
export default function init(): Promise<unknown>;

import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import puppeteer, { type LaunchOptions } from "puppeteer-core";
import { type Driver, WINDOW } from "./driver";

/** `options` must send downloads to `folder`. */
export async function launch(options: LaunchOptions, folder: string): Promise<Driver> {
  const browser = await puppeteer.launch({ ...options, timeout: 120_000 });
  const page = await browser.newPage();
  await page.setViewport(WINDOW);
  // A download that is still being written may be renamed at any moment.
  const read = (file: string) => readFile(join(folder, file)).catch(() => Buffer.alloc(0));
  return {
    goto: (url) => page.goto(url),
    reload: () => page.reload(),
    run: (script, ...values) => page.evaluate(`(${script})(...${JSON.stringify(values)})`) as never,
    clickAt: (x, y) => page.mouse.click(x, y),
    type: (text) => page.keyboard.type(text),
    async control(letter) {
      await page.keyboard.down("Control");
      await page.keyboard.press(letter);
      await page.keyboard.up("Control");
    },
    choose: async (label, path) => (await page.waitForSelector(`input[aria-label="${label}"]`))?.uploadFile(path),
    downloads: async () => Promise.all((await readdir(folder)).map(read)),
    close: () => browser.close(),
  };
}

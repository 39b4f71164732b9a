import { cp, mkdtemp, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { DIST } from "../server";
import {
  button,
  clipboard,
  EDGE,
  editor,
  example,
  expect,
  expectBytes,
  exportAs,
  kernels,
  open,
  paste,
  SGPRS,
  saved,
  test,
  upload,
} from "../support";

const isCached = (page: Page, release: string) =>
  page.evaluate(async (release) => {
    const name = (await caches.keys()).find((name) => name.endsWith(release));
    const { installing, active } = await navigator.serviceWorker.ready;
    return name !== undefined && !installing && active?.state === "activated";
  }, release);

const builtRelease = async () => (await readdir(DIST)).filter((name) => !name.includes("."))[0];

test("after one visit the site works offline, the worker included", async ({ page, site }) => {
  const release = await builtRelease();
  await expect.poll(() => isCached(page, release)).toBe(true);
  site.close();
  await page.reload();
  await page.getByRole("button", { name: "A HIP library" }).click();
  await expect(kernels(page)).toHaveAttribute("data-count", "18");
});

for (const fault of ["answers 503", "hangs", "stalls"] as const) {
  test(`when the server ${fault} after a first visit, the kept copy opens`, async ({ page, site }) => {
    const release = await builtRelease();
    await expect.poll(() => isCached(page, release)).toBe(true);
    site.fault = fault;
    await page.reload();
    await page.getByRole("button", { name: "Two words from a log" }).click();
    await expectBytes(page, /4201af60/);
  });
}

test("an update never mixes old and new files", async ({ page, site, context }) => {
  const [old, next] = [await builtRelease(), "0123456789ab"];
  await expect.poll(() => isCached(page, old)).toBe(true);
  site.folder = await mkdtemp(join(tmpdir(), "kdscope-"));
  await cp(DIST, site.folder, { recursive: true });
  await rename(join(site.folder, old), join(site.folder, next));
  for (const name of ["index.html", "service-worker.js"]) {
    await writeFile(join(site.folder, name), (await readFile(join(DIST, name), "utf8")).replaceAll(old, next));
  }

  const updated = await context.newPage();
  const asked: string[] = [];
  updated.on("request", (request) => asked.push(request.url()));
  await updated.goto(site.url);
  await expect.poll(() => isCached(updated, next)).toBe(true);
  await open(updated, example("library.so"), 18);
  expect(asked.filter((url) => url.includes(old))).toEqual([]);
  // The server no longer has the old files, yet the tab that was open still finds them.
  await page.getByRole("button", { name: "A HIP library" }).click();
  await expect(kernels(page)).toHaveAttribute("data-count", "18");
  await rm(site.folder, { recursive: true });
});

test("the Content-Security-Policy refuses another origin", async ({ page, site, errors }) => {
  const sameServerByName = site.url.replace("127.0.0.1", "localhost");
  const refused = await page.evaluate((url) => {
    fetch(url).catch(() => {});
    return new Promise((done) =>
      addEventListener("securitypolicyviolation", (event) => done(event.effectiveDirective)),
    );
  }, sameServerByName);
  expect(refused).toBe("connect-src");
  await page.close();
  errors.length = 0;
});

test("a panic shows a message and the link to the work", async ({ page, errors, context }) => {
  await paste(page, EDGE);
  await editor(page, SGPRS).fill("0");
  // Yew panics when the browser refuses to change the page.
  await page.evaluate(() => {
    document.createElement = () => {
      throw new Error("refused");
    };
  });
  await page.getByRole("tab", { name: "Assembly" }).click();
  await expect(page.getByText("kdscope has stopped")).toBeVisible();
  await expect(page.locator("#crash-cause")).toContainText(/panicked at .*can't create element/s);
  const recovered = await context.newPage();
  await recovered.goto((await page.locator("#crash-link").getAttribute("href")) ?? "");
  await expectBytes(recovered, /0000af00/);
  errors.length = 0;
});

test("a hostile kernel name stays text", async ({ page }) => {
  // As long as the name that it replaces, vector_add.
  const name = "<b>`\x1b[2J\n*";
  const file = (await readFile(example("kaveri-v2.o"), "latin1")).replaceAll("vector_add", name);
  await open(page, upload("<img src=x>.o", Buffer.from(file, "latin1")), 1);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("<b>`\\u{1b}[2J\\n*");
  await page.getByRole("tab", { name: "File" }).click();
  await expect(page.locator("#app b, #app img")).toHaveCount(0);
  const svg = (await saved(page, () => button(page, "SVG").first().click())).toString();
  expect(svg).not.toContain("<b>");
  for (const format of ["FileCheck lines", "C array", "Assembly", "JSON", "Bug report"]) {
    await exportAs(page, format);
    expect(await clipboard(page)).not.toContain("\x1b");
  }
});

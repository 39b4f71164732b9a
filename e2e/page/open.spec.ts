// `kdscope open`, as the wheel installs it. The two builds differ in one field, whose values LLVM wrote.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFile, mkdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test as base, expect } from "@playwright/test";
import { button, clipboard, editor, example, exportAs, kernels, SGPRS, saveAs, saved } from "../support";

type Server = { url: string; token: string; lines: string[]; stop: () => void };

const test = base.extend<{ serve: (...paths: string[]) => Promise<Server> }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  serve: async ({}, use) => {
    const running: (() => void)[] = [];
    await use(async (...paths) => {
      const child = spawn("kdscope", ["open", "--no-browser", "--port", "0", ...paths], {
        stdio: ["ignore", "pipe", "ignore"],
      });
      const [output, lines] = [createInterface(child.stdout), [] as string[]];
      const stop = () => void child.kill();
      running.push(stop);
      output.on("line", (line) => lines.push(line));
      const [url] = await once(output, "line");
      return { url, token: new URL(url).searchParams.get("token") ?? "", lines, stop };
    });
    for (const stop of running) stop();
  },
});

test("the page follows a rebuild, says what moved as the terminal does, and keeps edits", async ({ page, serve }) => {
  const file = test.info().outputPath("edge.o");
  await copyFile(example("xnack-bad.o"), file);
  const server = await serve(file);
  await page.goto(server.url);
  await expect(editor(page, SGPRS)).toHaveValue("1");
  await expect(page.locator(".findings")).toContainText("xnack-sgpr-margin");

  await copyFile(example("xnack-good.o"), file);
  await expect(editor(page, SGPRS)).toHaveValue("2");
  await expect(page.getByText("edge.o was rebuilt")).toContainText("SGPRs 16 → 24");
  await expect.poll(() => server.lines.join("\n")).toContain("SGPRs 16 → 24");

  await editor(page, SGPRS).fill("5");
  await copyFile(example("xnack-bad.o"), file);
  await expect(editor(page, SGPRS)).toHaveValue("1");
  await page.getByText("Earlier edits (1)").click();
  await page.locator(".aside").getByRole("button", { name: /edge/ }).click();
  await expect(editor(page, SGPRS)).toHaveValue("5");

  server.stop();
  await expect(page.getByRole("alert")).toContainText("kdscope open does not answer");
});

test("the token is in no address, link, report or saved page, and a reload still has the files", async ({
  page,
  serve,
}) => {
  const { url, token } = await serve(example("xnack-good.o"));
  expect(token).toHaveLength(32);
  await page.goto(url);
  await expect(editor(page, SGPRS)).toHaveValue("2");
  const shared = [page.url()];
  for (const [name, done] of [
    ["Copy link", "Link copied"],
    ["Bug report", "Bug report copied"],
  ]) {
    await (name === "Copy link" ? button(page, name).click() : exportAs(page, name));
    await expect(page.getByText(done)).toBeVisible();
    shared.push(await clipboard(page));
  }
  shared.push(String(await saved(page, () => exportAs(page, /^Save as a page/))));
  for (const text of shared) expect(text.includes(token)).toBe(false);
  await page.reload();
  await expect(kernels(page)).toHaveAttribute("data-count", "1");
});

test("a folder is read by ranges, and a patched copy of a served file can be saved", async ({ page, serve }) => {
  const folder = test.info().outputPath("build");
  await mkdir(folder);
  await copyFile(example("xnack-bad.o"), join(folder, "edge.o"));
  const ranges: (string | undefined)[] = [];
  page.context().on("request", (it) => it.url().includes("/open/files/") && ranges.push(it.headers().range));
  await page.goto((await serve(folder)).url);
  await expect(kernels(page)).toHaveAttribute("data-count", "1");
  await copyFile(example("library.so"), join(folder, "library.so"));
  await expect(kernels(page)).toHaveAttribute("data-count", "19");
  expect(ranges.length).toBeGreaterThan(1);
  for (const range of ranges) expect(range).toMatch(/^bytes=\d+-\d+$/);

  await kernels(page).getByText("edge", { exact: true }).click();
  await editor(page, SGPRS).fill("2");
  const patched = await saved(page, () => saveAs(page, "The file with all edits"));
  const original = await readFile(example("xnack-bad.o"));
  expect(patched.filter((byte, at) => byte !== original[at])).toHaveLength(1);
});

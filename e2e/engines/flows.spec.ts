// The main flows, in each of the three engines.
import { mkdir, readFile } from "node:fs/promises";
import { test as base, expect } from "@playwright/test";
import { PUPPETEER_BROWSERS } from "../browsers";
import { type Site, serve } from "../server";
import { example, SGPRS } from "../support";
import type { Driver } from "./driver";
import * as puppeteer from "./puppeteer";
import { userOf } from "./user";
import * as webkit from "./webkit";

const ENGINES: Record<string, (folder: string) => Promise<Driver>> = { WebKit: webkit.launch };
for (const [name, options] of Object.entries(PUPPETEER_BROWSERS)) {
  ENGINES[name] = (folder) => puppeteer.launch(options(folder), folder);
}

const KERNELS = "[data-testid=kernels][aria-busy=false]";
/** Bit 31 of rsrc1, which is reserved. */
const RESERVED_BIT = ".strip .bit";

for (const [engine, launch] of Object.entries(ENGINES)) {
  const test = base.extend<{ site: Site; user: ReturnType<typeof userOf> }>({
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    site: async ({}, use) => {
      const site = await serve();
      await use(site);
      site.close();
    },
    user: async ({ site }, use, info) => {
      await mkdir(info.outputPath("browser"));
      const user = userOf(await launch(info.outputPath("browser")));
      try {
        await user.goto(site.url);
        await user.sees("#work h1", "Every bit");
        await use(user);
        if (info.errors.length > 0) await info.attach("screen", { body: await user.read("#work") });
      } finally {
        await user.close();
      }
    },
  });

  test(`${engine} reads text, edits it in every way, and shares the result`, async ({ user }) => {
    await user.fill("Paste", "gfx900 rsrc1=0x00af0040");
    await user.seesBytes(/4000af00/);
    await user.press("Hide");
    await user.click('[aria-label="byte 0x30"]');
    await user.type("04");
    await user.seesBytes(/\?0400af00/);
    // A second click, on digits that are selected already.
    await user.click('[aria-label="byte 0x30"]');
    await user.click('[aria-label="byte 0x30"]');
    await user.type("20");
    await user.seesBytes(/\?2000af00/);
    await user.fill(SGPRS, "12");
    await user.seesBytes(/2003af00/);
    await user.control("z");
    await user.seesBytes(/2000af00/);
    await user.click("[aria-label=Redo]");
    await user.reload();
    await user.seesBytes(/2003af00/);

    await user.press("Copy link");
    await user.sees("[role=status]", "Link copied");
    await user.press("Revert");
    await user.seesBytes(/4000af00/);
    await user.press("Paste…");
    await user.control("v");
    await user.seesBytes(/2003af00/);
    await user.run(() => history.back());
    await user.seesBytes(/4000af00/);
  });

  test(`${engine} opens a file, fixes its error, and downloads it`, async ({ user }) => {
    await user.choose("Open file", example("xnack-bad.o"));
    await user.sees(".finding.error", "xnack-sgpr-margin");
    const before = Buffer.from(await user.hex(), "hex");
    await user.click("nav button", "Code");
    await user.sees(".instructions", "s_endpgm");
    await user.click("nav button", "Descriptor");
    await user.click(".finding .primary");
    await user.sees(".findings", "cleared xnack-sgpr-margin");

    const patched = await readFile(example("xnack-bad.o"));
    Buffer.from(await user.hex(), "hex").copy(patched, patched.indexOf(before));
    await user.press("Export");
    await user.press("The file with all edits");
    await user.click("dialog[open] button.primary", "Save");
    await expect.poll(user.downloads).toEqual([patched]);
  });

  test(`${engine} keeps a bit under the pointer, and the figures in sight`, async ({ user }) => {
    await user.click(".choice", "Assembler directives");
    await user.sees(".findings", "No errors");
    const top = await user.top(RESERVED_BIT);
    for (const finding of ["reserved", "No errors"]) {
      await user.click(RESERVED_BIT);
      await user.sees(".findings", finding);
      await expect.poll(() => user.top(RESERVED_BIT)).toBeCloseTo(top, -0.5);
    }
    await user.click('[aria-label="kernarg_size"]');
    await user.click(".status-line");
  });

  test(`${engine} finds why a loop spills, and shares its instructions`, async ({ user }) => {
    await user.click(".choice", "A loop that spills");
    await user.click(".row-window > *", "spilling");
    await user.click("nav button", "Code");
    await user.sees("[data-testid=why]", "spills");
    await user.press("Next spill");
    await user.sees(".instruction[aria-current]", "scratch_");
    await user.press("Copy link");
    await user.sees(".toast", "instructions");
  });

  test(`${engine} follows a crash to its instruction`, async ({ user }) => {
    await user.click(".choice", "A crash");
    await user.click("[data-testid=suspects] button", "gfx942");
    await user.sees(".instruction[aria-current]", "s_waitcnt");
    await user.click("nav button", "Descriptor");
    await user.press("Open the packet");
    await user.sees(".descriptor", "workgroup_size_x");
  });

  test(`${engine} keeps refused assembly, and marks its line`, async ({ user }) => {
    await user.click(".choice", "Assembler directives");
    await user.click("[role=tab]", "Assembly");
    await user.click(".assembly-status");
    await user.run(() => {
      const area = document.querySelector<HTMLTextAreaElement>(".assembly textarea");
      const place = area?.value.indexOf("next_free_vgpr") ?? 0;
      area?.focus();
      area?.setSelectionRange(place, place);
    });
    await user.type("?");
    await user.sees(".assembly .faulty", "?");
    await user.click(RESERVED_BIT);
    await user.sees(".findings", "reserved");
    await user.sees(".assembly .faulty", "?");
  });

  test(`${engine} filters a library and exports its rows`, async ({ user }) => {
    await user.choose("Open file", example("library.so"));
    await expect.poll(() => user.read(KERNELS, "data-checking")).toBe("false");
    await user.fill("Filter kernels", "target=gfx942");
    await user.press("Export");
    await user.press("Download as CSV");
    const rows = async () => (await user.downloads()).join().trim().split("\n").slice(1);
    await expect.poll(rows).toEqual(Array(6).fill(expect.stringContaining("gfx942")));
  });

  test(`${engine} judges two builds, and opens a row side by side`, async ({ user }) => {
    await user.press("Changes");
    await user.sees("#work", "Before");
    await user.choose("Before: file", example("xnack-good.o"));
    await user.choose("After: file", example("xnack-bad.o"));
    await user.click(".row-window > *", "new errors");
    await user.sees(".compare", "1 field differs");
    await user.press("Compare the code");
    await user.sees(".code-pair", "s_endpgm");
    await user.press("All changes");
    await user.sees(".row-window", "worse");
  });

  test(`${engine} lists a library, compares and teaches with no server`, async ({ user, site }) => {
    await expect.poll(() => user.run(() => navigator.serviceWorker.controller !== null)).toBe(true);
    site.close();
    await user.reload();
    await user.press("Examples");
    await user.press("A HIP library");
    await expect.poll(() => user.read(KERNELS, "data-count")).toBe("18");
    await user.press("Examples");
    await user.press("One wrong bit");
    await user.sees(".compare", "1 field differs");
    await user.press("Learn");
    await user.press("Lessons");
    await user.click("a.choice");
    await user.sees(".lesson", "step 1");
    await user.press("Next step");
    await user.sees(".lesson", "step 2");
  });
}

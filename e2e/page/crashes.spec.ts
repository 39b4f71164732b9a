// From a crash text to the instruction. llvm-objdump has axpy's two loads at +0x48 and +0x50 on gfx942.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import {
  button,
  bytes,
  chosenLine,
  clipboard,
  drop,
  editor,
  example,
  expect,
  exportAs,
  listing,
  open,
  paste,
  showView,
  test,
  upload,
} from "../support";

const FAULT = readFileSync(join(import.meta.dirname, "../../web/state/src/examples/fault.log"), "utf8");
const PRIVATE = FAULT.replace(" =>", "    code object: file:///home/builder/secret/libdemo.so\n =>").concat(
  "Memory Fault Error [host: node-77.cluster, GPU index: 0, faulting addr: 0x7f4a20400000, kernel: _ZN6linalg4axpyIfEEviT_PKS1_PS1_]\n",
);
const LIBRARY = upload("libdemo.so", readFileSync(example("library.so")));

const crash = (page: Page) => page.getByRole("region", { name: "Crash" });
const suspect = (page: Page, target: string) => page.getByTestId("suspects").getByRole("button", { name: target });
const aspect = (page: Page, id: string) => page.locator(`[data-aspect="${id}"]`);

async function expectStop(page: Page) {
  await expect(chosenLine(page)).toContainText("s_waitcnt vmcnt(0)");
  await expect(chosenLine(page)).toContainText("stopped here");
  await expect(chosenLine(page)).toBeInViewport();
  await expect(listing(page)).toContainText("under way: a load through argument 2");
  await expect(crash(page)).toContainText("+0x50: a load through argument 3");
}

test("a pasted crash and a dropped library lead to the instruction, and so does the link", async ({
  page,
  browser,
}) => {
  await paste(page, PRIVATE);
  await expect(crash(page)).toContainText("A memory fault in");
  await expect(crash(page)).toContainText("/home/builder/secret/libdemo.so, which holds the code");
  await drop(page, [LIBRARY]);
  await expect(page.getByTestId("suspects")).toContainText("Which was it?");
  await suspect(page, "gfx942").click();
  await expectStop(page);

  await exportAs(page, "Bug report");
  await expect(page.getByText("Bug report copied")).toBeVisible();
  const report = await clipboard(page);
  expect(report).toContain('vmcnt(0)" at +0x58');
  expect(report).toContain("256 × 1 × 1");
  expect(report).not.toMatch(/builder|secret|node-77/);

  await button(page, "Copy link").click();
  await expect(page.getByText("Link copied")).toBeVisible();
  const fresh = await (await browser.newContext()).newPage();
  await fresh.goto(await clipboard(page));
  await expectStop(fresh);
  await showView(fresh, "Descriptor");
  await expect(aspect(fresh, "workgroup")).toContainText("256 × 1 × 1");
  await expect(fresh.getByRole("main")).not.toContainText(/builder|secret|node-77/);
});

test("the example starts from the text", async ({ page }) => {
  await page.getByRole("button", { name: /^A crash/ }).click();
  await suspect(page, "gfx942").click();
  await expectStop(page);
});

test("a text with no packet gets its account and no bytes", async ({ page }) => {
  await paste(page, "Queue 0x7f0000100000 aborting with error : 0x100f");
  await expect(crash(page)).toContainText("INVALID_ISA");
  await expect(crash(page)).toContainText("Next step");
  await expect(bytes(page)).toBeHidden();
  await expect(editor(page, "Processor")).toHaveValue("");
});

test("editing the packet updates the findings and the occupancy, on both pages", async ({ page }) => {
  await open(page, example("library.so"), 18);
  await paste(
    page,
    `Kernel Name: void linalg::reduce_sum<double, 1024>(double const*, double*, int)
     grid=[4096, 1, 1], workgroup=[1024, 1, 1]
     private_seg_size=0, group_seg_size=512`,
  );
  await suspect(page, "gfx942").click();
  await expect(page.locator(".findings")).toContainText("launch-mismatch");
  await expect(aspect(page, "lds")).toHaveAttribute("data-answer", "short");
  await button(page, "Open the packet's 64 bytes").click();
  await aspect(page, "lds").getByRole("button", { name: "Make it 8192" }).click();
  await expect(page.locator(".finding")).toHaveCount(0);
  await editor(page, "group_segment_size").fill("65536");
  // One work-group of 16 waves then has a compute unit's four SIMDs to itself.
  await expect(page.locator(".tiles")).toContainText("4 / 8");
  await button(page, "Open the kernel's descriptor").click();
  await expect(aspect(page, "lds")).toContainText("65,536 B");
  await expect(page.locator(".tiles")).toContainText("4 / 8");
});

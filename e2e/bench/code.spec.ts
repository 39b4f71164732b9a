// Prints the Code view's speed, and asserts no time.
import { execFileSync } from "node:child_process";
import type { Page } from "@playwright/test";
import { choose, editor, expect, kernels, listing, released, rows, showView, test } from "../support";
import { keystrokes, percentile, retyping, root } from "./timing";

const ROUNDS = 5;
const LIBRARY = released("librocsparse.so");

/** The largest kernel that meets a filter. */
function largest(filter: string): { name: string; target: string } {
  const words = ["list", "--json", "--no-code", "--sort", "code_bytes", "--where", filter, LIBRARY];
  const lines = execFileSync(root("target/release/kdscope"), words, { maxBuffer: 2 ** 30, stdio: "pipe" });
  return JSON.parse(lines.toString().split("\n")[0]);
}

/** Milliseconds from the click on Code until the chart and the instructions are laid out. */
const opening = (page: Page) =>
  page
    .getByRole("navigation", { name: "Views" })
    .getByRole("button", { name: "Code" })
    .evaluate(async (button: HTMLElement) => {
      const isDrawn = () =>
        document.querySelector(".code-chart") && document.querySelector(".instruction[aria-current]");
      const drawn = new Promise((done) => {
        new MutationObserver((_, observer) => isDrawn() && done(observer.disconnect())).observe(document.body, {
          subtree: true,
          childList: true,
        });
      });
      const start = performance.now();
      button.click();
      await drawn;
      document.body.getBoundingClientRect();
      return performance.now() - start;
    });

/** Milliseconds of the page's thread for each of a hundred scrolls by a few rows, and clicks on a register. */
const scrollsAndClicks = (page: Page) =>
  listing(page).evaluate(async (list) => {
    const timed = async (act: () => void) => {
      await new Promise((rested) => setTimeout(rested, 30));
      const start = performance.now();
      act();
      // Yew draws in a microtask.
      await Promise.resolve().then().then();
      document.body.getBoundingClientRect();
      return performance.now() - start;
    };
    const [scrolls, clicks]: number[][] = [[], []];
    for (let round = 0; round < 100; round++) {
      const before = list.textContent;
      scrolls.push(
        await timed(() => {
          list.scrollTop += round % 50 < 25 ? 120 : -120;
          list.dispatchEvent(new Event("scroll"));
        }),
      );
      if (list.textContent === before) throw new Error("the scroll was not drawn");
      const operands = list.querySelectorAll<HTMLElement>(".operand");
      clicks.push(await timed(() => operands[(round * 7) % Math.min(30, operands.length)].click()));
    }
    return [scrolls, clicks];
  });

test("the Code view on librocsparse", async ({ page }) => {
  await choose(page, LIBRARY);
  await expect(kernels(page)).toHaveAttribute("data-checking", "false", { timeout: 900_000 });
  for (const filter of ["code_bytes>0", "code_bytes<=11000 target=gfx90a"]) {
    const { name, target } = largest(filter);
    const times: number[] = [];
    for (let round = 0; round < ROUNDS; round++) {
      // Two other kernels push this one's listing out of the page.
      for (const search of ["gemvi", "csrmv", `name=${name} target=${target}`]) {
        await showView(page, "Library");
        await editor(page, "Filter kernels").fill(search);
        await rows(page).first().click();
        await expect(page.getByTestId("verdicts")).toBeVisible();
        await page.waitForTimeout(300);
        const time = await opening(page);
        if (search.includes(name)) times.push(time);
      }
    }
    const [scrolls, clicks] = await scrollsAndClicks(page);
    const keys = await keystrokes(editor(page, "Find in the code"), [
      ...retyping("v_add_co", 4),
      ...retyping("v12", 6),
    ]);
    const slow = (all: number[]) => percentile(all, 0.95).toFixed(1);
    console.log(
      `${await listing(page).getAttribute("data-count")} instructions: opens in ${Math.round(percentile(times, 0.5))} ms; at the 95th percentile a scroll takes ${slow(scrolls)} ms, a key of a search ${slow(keys)} ms and a click on a register ${slow(clicks)} ms`,
    );
  }
});

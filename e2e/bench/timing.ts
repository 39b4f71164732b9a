// What the benchmarks share.
import { join } from "node:path";
import type { Locator } from "@playwright/test";

export const root = (path: string) => join(import.meta.dirname, "../..", path);
export const percentile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];

/** Milliseconds from each key going down until the DOM is updated and laid out. */
export async function keystrokes(input: Locator, keys: string[]) {
  await input.focus();
  const times = await input.evaluateHandle((element) => {
    const times: number[] = [];
    let start = 0;
    element.addEventListener("keydown", () => (start = performance.now()));
    // Yew draws in a microtask, which has run by the time the event reaches the window.
    addEventListener("input", () => {
      document.body.getBoundingClientRect();
      times.push(performance.now() - start);
    });
    return times;
  });
  for (const key of keys) await input.page().keyboard.press(key, { delay: 30 });
  return times.jsonValue();
}

export const retyping = (text: string, times: number): string[] =>
  Array.from({ length: times }, () => [...text, ...Array(text.length).fill("Backspace")]).flat();

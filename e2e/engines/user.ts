import { expect } from "@playwright/test";
import type { Driver } from "./driver";

/** Where to click the first element that matches and has the text, once nothing covers it. */
function aim(selector: string, text: string) {
  const element = [...document.querySelectorAll(selector)].find((it) => it.textContent.includes(text));
  element?.scrollIntoView({ block: "nearest" });
  const box = element?.getBoundingClientRect() ?? new DOMRect();
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);
  return element?.contains(document.elementFromPoint(x, y)) ? [x, y] : [];
}

/** Steps that wait for the page, as a person does. */
export function userOf(driver: Driver) {
  const read = (selector: string, attribute = "") =>
    driver.run(
      (selector, attribute) => {
        const element = document.querySelector(selector);
        return (attribute ? element?.getAttribute(attribute) : element?.textContent) ?? "";
      },
      selector,
      attribute,
    );
  const hex = () => read("[data-testid=bytes]", "data-hex");

  async function click(selector: string, text = "") {
    let place: number[] = [];
    await expect
      .poll(async () => (place = await driver.run(aim, selector, text)), `${selector} ${text}`)
      .not.toEqual([]);
    await driver.clickAt(place[0], place[1]);
  }

  return {
    ...driver,
    read,
    hex,
    click,
    press: (text: string) => click("button, summary, a", text),
    async fill(label: string, text: string) {
      await click(`[aria-label="${label}"]`);
      await driver.control("a");
      await driver.type(text);
    },
    sees: (selector: string, text: string) => expect.poll(() => read(selector), selector).toContain(text),
    seesBytes: (pattern: RegExp) => expect.poll(hex).toMatch(pattern),
    top: (selector: string) =>
      driver.run((selector) => document.querySelector(selector)?.getBoundingClientRect().top ?? Number.NaN, selector),
  };
}

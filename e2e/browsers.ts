// The browsers that scripts/setup installs, unless others are named.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { LaunchOptions } from "puppeteer-core";

const onPath = (name: string) =>
  (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);

export const CHROMIUM = process.env.CHROMIUM ?? onPath("chromium") ?? onPath("google-chrome");
export const FIREFOX = process.env.FIREFOX ?? onPath("firefox-esr") ?? onPath("firefox");
export const WEBKIT_DRIVER = process.env.WEBKIT_DRIVER ?? onPath("WebKitWebDriver");

/** Playwright cannot drive a stock Firefox, so tests that need it launch both of these with Puppeteer. */
export const PUPPETEER_BROWSERS: Record<string, (downloadPath: string) => LaunchOptions> = {
  Chromium: (downloadPath) => ({
    executablePath: CHROMIUM,
    args: ["--no-sandbox"],
    downloadBehavior: { policy: "allow", downloadPath },
  }),
  Firefox: (downloadPath) => ({
    browser: "firefox",
    executablePath: FIREFOX,
    extraPrefsFirefox: { "browser.download.folderList": 2, "browser.download.dir": downloadPath },
  }),
};

import { defineConfig } from "@playwright/test";
import { CHROMIUM } from "./browsers";

export default defineConfig({
  forbidOnly: true,
  fullyParallel: true,
  workers: 2,
  retries: process.env.CI ? 1 : 0,
  reporter: "list",
  timeout: 180_000,
  expect: { timeout: 30_000 },
  use: {
    viewport: { width: 1440, height: 900 },
    actionTimeout: 30_000,
    permissions: ["clipboard-read", "clipboard-write"],
    launchOptions: { executablePath: CHROMIUM },
  },
  projects: [
    { name: "page", testDir: "page" },
    { name: "engines", testDir: "engines" },
    { name: "corpus", testDir: "corpus" },
    { name: "pictures", testDir: "pictures" },
    { name: "bench", testDir: "bench", timeout: 1_200_000 },
  ],
});

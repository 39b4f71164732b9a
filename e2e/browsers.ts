// The browsers that scripts/setup installs, unless others are named.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const onPath = (name: string) =>
  (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);

export const CHROMIUM = process.env.CHROMIUM ?? onPath("chromium") ?? onPath("google-chrome");
export const FIREFOX = process.env.FIREFOX ?? onPath("firefox-esr") ?? onPath("firefox");

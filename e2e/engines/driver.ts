/** The little that the flows need of a browser. Clicks and keys are the browser's own, not scripted events. */
export interface Driver {
  goto(url: string): Promise<unknown>;
  reload(): Promise<unknown>;
  /** Runs a function in the page, with arguments and a result that JSON can carry. */
  run<A extends unknown[], R>(script: (...values: A) => R, ...values: A): Promise<Awaited<R>>;
  clickAt(x: number, y: number): Promise<unknown>;
  type(text: string): Promise<unknown>;
  /** Presses a letter with Ctrl held down. */
  control(letter: "a" | "c" | "v" | "z"): Promise<unknown>;
  /** Gives a file to the input with this label. */
  choose(label: string, path: string): Promise<unknown>;
  /** The contents of every download so far. */
  downloads(): Promise<Buffer[]>;
  close(): Promise<unknown>;
}

export const WINDOW = { width: 1280, height: 720 };

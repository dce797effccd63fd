// The built page, opened from its file.

import { test as base, expect, type Page } from "@playwright/test";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

export const PAGE = new URL("../dist/index.html", import.meta.url).href;

export function inRepository(path: string): string {
  return fileURLToPath(new URL(`../../${path}`, import.meta.url));
}

export const SNAKY = readFileSync(inRepository("specs/snaky-walk.puzzle"), "utf8");

/** Every test also fails if the page throws, or asks the network for anything. */
export const test = base.extend({
  context: async ({ context }, use) => {
    const faults: string[] = [];
    context.on("request", (request) => /^(file|blob|data):/.test(request.url()) || faults.push(request.url()));
    context.on("weberror", (error) => faults.push(String(error.error())));
    context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    await use(context);
    expect(faults).toEqual([]);
  },
});

/** Written from the format in docs/playground.md. */
export function link(spec: string, input: string, mode = ""): string {
  return `${PAGE}#v=1${mode && `&mode=${mode}`}&puzzle=${gzipSync(JSON.stringify({ spec, input })).toString("base64url")}`;
}

export async function expectAnswer(page: Page, answer: string | RegExp): Promise<void> {
  await expect(page.locator("#answer[data-state=answered]")).toHaveText(answer);
}

export async function click(page: Page, name: string): Promise<void> {
  await page.getByRole("button", { name, exact: true }).click();
}

export async function textOf(page: Page, editor: "spec" | "level"): Promise<string> {
  return (await page.locator(`#${editor} .cm-line`).allTextContents()).join("\n");
}

export async function retype(page: Page, editor: "spec" | "level", text: string): Promise<void> {
  await page.locator(`#${editor} .cm-content`).focus();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

/** The middle of a cell on the screen, while the whole board is in view. */
export async function spot(
  page: Page,
  [rows, cols]: [number, number],
  row: number,
  col: number,
): Promise<[number, number]> {
  const { x = 0, y = 0, width = 0, height = 0 } = (await page.locator("#board").boundingBox()) ?? {};
  const side = Math.min(72, (width - 28) / cols, (height - 28) / rows);
  return [x + width / 2 + (col + 0.5 - cols / 2) * side, y + height / 2 + (row + 0.5 - rows / 2) * side];
}

export async function drag(page: Page, from: [number, number], to: [number, number]): Promise<void> {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to);
  await page.mouse.up();
}

/** How many pixels of the board have this colour. */
export function pixels(page: Page, colour: [number, number, number]): Promise<number> {
  return page.locator("#board").evaluate((board: HTMLCanvasElement, [red, green, blue]) => {
    const copy = new OffscreenCanvas(board.width, board.height).getContext("2d");
    copy?.drawImage(board, 0, 0);
    const data = copy?.getImageData(0, 0, board.width, board.height).data ?? [];
    let count = 0;
    for (let at = 0; at < data.length; at += 4)
      if (data[at] === red && data[at + 1] === green && data[at + 2] === blue) count++;
    return count;
  }, colour);
}

/** A Snaky Walk whose route winds through all of a square with this side. */
export function winding(side: number): string {
  const rows = Array.from({ length: side }, (_, row) => {
    if (row % 3 !== 2 || row > side - 3) return ".".repeat(side);
    return row % 2 === 0 ? `${"#".repeat(side - 2)}..` : `..${"#".repeat(side - 2)}`;
  });
  return `${side} ${side}\nS${rows.join("\n").slice(1, -1)}G\n`;
}

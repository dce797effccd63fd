// The editor and the gallery.

import { expect } from "@playwright/test";
import { readdirSync } from "node:fs";
import { click, expectAnswer, inRepository, link, PAGE, pixels, retype, SNAKY, test, textOf } from "./page";

const SHORT = `puzzle "🐍 é"\ninput { read width }\nanswer width * 2`;

test("an error is underlined where it is, and its fix mends it", async ({ page }) => {
  await page.goto(link(SHORT, "4"));
  await expect(page.locator("#spec .keyword")).toHaveText(["puzzle", "input", "read", "answer"]);
  await retype(page, "spec", SHORT.replace("width *", "widht *"));
  await expect(page.locator("#spec .cm-lintRange-error")).toHaveText("widht");
  await expect(page.locator("#answer[data-state=none]")).toHaveText("The rules have an error");
  await click(page, "Change to width");
  await expectAnswer(page, "8");
  expect(await textOf(page, "spec")).toBe(SHORT);
});

test("hover, completion and format", async ({ page }) => {
  await page.goto(link(SNAKY, "1 2\nSG"));
  await page.locator("#spec .function", { hasText: "find" }).hover();
  await expect(page.locator(".hover code").first()).toContainText("find(");

  await retype(page, "spec", `puzzle "🐍"\ninput{read width}\nanswer 1+`);
  await page.keyboard.type("wid");
  await page.getByRole("option", { name: "width" }).click();
  await click(page, "Format");
  await expect.poll(() => textOf(page, "spec")).toBe(`puzzle "🐍"\n\ninput { read width }\n\nanswer 1 + width\n`);
});

test("looks reach the board", async ({ page }) => {
  await page.goto(link(`${SNAKY}\nlooks { wall "#123456" }`, "2 2\nS#\n.G"));
  await expect.poll(() => pixels(page, [0x12, 0x34, 0x56])).toBe(72 * 72);
});

test("the gallery has a picture of every example, and opens its inputs", async ({ page }) => {
  await page.goto(PAGE);
  await click(page, "Examples");
  const count = readdirSync(inRepository("examples"), { withFileTypes: true }).filter((own) =>
    own.isDirectory(),
  ).length;
  await expect(page.locator("#shelves .picture > *")).toHaveCount(count);
  await page.getByLabel("Search the examples").fill("sokoban");
  await expect(page.locator("#shelves li:visible")).toHaveCount(1);
  await click(page, "sokoban, level collection");
  await expect(page.locator("#case-count")).toHaveText("of 3");
  await page.getByLabel("Case").fill("2");
  await page.keyboard.press("Enter");
  await expect(page.locator("#watch-message")).toContainText("of 23");
});

test("the theme follows the system until it is chosen", async ({ page }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  await page.goto(PAGE);
  await expect.poll(() => pixels(page, [0x1c, 0x25, 0x36])).toBeGreaterThan(1000);
  await click(page, "Switch between light and dark");
  await page.reload();
  await expect.poll(() => pixels(page, [255, 255, 255])).toBeGreaterThan(1000);
});

// Drawing, watching and playing.

import { expect } from "@playwright/test";
import { click, drag, expectAnswer, link, PAGE, pixels, retype, SNAKY, spot, test, textOf, winding } from "./page";

const LEVEL = "2 4\nS...\n...G\n";
const WALL: [number, number, number] = [0x47, 0x55, 0x69];

test("the board and the text stay in step, and the answer follows", async ({ page }) => {
  await page.goto(link(SNAKY, LEVEL));
  await click(page, "Draw");
  await expectAnswer(page, "6");
  await click(page, "wall");
  await drag(page, await spot(page, [2, 4], 1, 0), await spot(page, [2, 4], 1, 2));
  await expectAnswer(page, "-1");
  expect(await textOf(page, "level")).toBe("2 4\nS...\n###G\n");

  await page.getByLabel("Columns").fill("5");
  await page.keyboard.press("Enter");
  await expect.poll(() => textOf(page, "level")).toBe("2 5\nS....\n###G.\n");
  await click(page, "Undo");
  await expect(page.getByLabel("Columns")).toHaveValue("4");

  await page.locator("#board").focus();
  for (const key of ["ArrowRight", "ArrowRight", "G"]) await page.keyboard.press(key);
  await expectAnswer(page, "1");
  expect(await textOf(page, "level")).toBe("2 4\nSG..\n###.\n");

  await retype(page, "level", "1 3\nS#G");
  await expect.poll(() => pixels(page, WALL)).toBe(72 * 72);
});

test("an input error marks its cell, and painting mends it", async ({ page }) => {
  const marked = () => pixels(page, [0xcf, 0x22, 0x2e]);
  await page.goto(link(SNAKY, "2 2\nS?\n.G"));
  await click(page, "Draw");
  await expect(page.locator("#problems")).toContainText("no symbol covers '?'");
  await expect(page.locator("#level .cm-lintRange-error")).toHaveText("?");
  await expect.poll(marked).toBeGreaterThan(200);
  await page.mouse.click(...(await spot(page, [2, 2], 0, 1)));
  await expectAnswer(page, "2");
  await expect.poll(marked).toBe(0);
});

test("both sides can be typed in haste, and a blank one changes nothing", async ({ page }) => {
  await page.goto(link(SNAKY, LEVEL));
  await click(page, "Draw");
  await page.getByLabel("Rows").fill("12");
  for (const key of ["Tab", "7", "Enter"]) await page.keyboard.press(key);
  await expect.poll(() => textOf(page, "level")).toMatch(/^12 7\n/);
  await page.getByLabel("Rows").fill("");
  await page.keyboard.press("Tab");
  await expect(page.getByLabel("Rows")).toHaveValue("12");
});

test("in a collection, only the case on the board gets harder", async ({ page }) => {
  await page.goto(`${PAGE}#example=sokoban&input=collection`);
  await click(page, "Draw");
  await page.getByLabel("Case").fill("2");
  await click(page, "Harder");
  await expect(page.locator("#draw-message")).toContainText("Found a level");
  await expectAnswer(page, /^12\s(?!23)\d+\s14$/);
  expect(await textOf(page, "level")).toMatch(/^; Three levels/);
});

test("a harder level and a random one", async ({ page }) => {
  await page.goto(link(SNAKY, "4 4\nSG..\n....\n....\n....\n"));
  await click(page, "Draw");
  await click(page, "Harder");
  await expectAnswer(page, /^([5-9]|\d\d)$/);
  const harder = await textOf(page, "level");
  expect(harder).toMatch(/^4 4\n/);
  await click(page, "Random");
  await expect.poll(() => textOf(page, "level")).not.toBe(harder);
  await expectAnswer(page, /^-?\d+$/);
});

test("the solution runs, pauses, steps and slides", async ({ page }) => {
  const told = page.locator("#watch-message");
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.goto(PAGE);
  await expect(told).toHaveText("Move 0 of 76 · cost 0");
  await click(page, "Step forward");
  await expect(told).toContainText("Move 1 of 76 · cost 1 · step(");
  await page.getByRole("slider").fill("76");
  await expect(page.locator("#watch-variables")).toContainText("cell(4, 9)");
  await click(page, "Step back");
  await expect(told).toContainText("Move 75 of");
  await click(page, "Run");
  await expect(told).toContainText("Move 76 of");
  await click(page, "Run");
  await click(page, "Pause");
  await expect(told).toContainText(/Move [1-3]?\d of/);
});

test("a board of a million cells is watched, zoomed and painted", async ({ page }) => {
  await page.goto(link(SNAKY, winding(1000)));
  await expectAnswer(page, /^\d{6}$/);
  await expect(page.locator("#watch-message")).toContainText("Move");
  await page.getByRole("slider").fill("300000");
  await expect(page.locator("#watch-message")).toContainText("Move 300,000 of");
  await page.mouse.move(...(await spot(page, [1, 1], 0, 0)));
  await page.mouse.wheel(0, -2000);
  await expect.poll(() => pixels(page, WALL)).toBeGreaterThan(50_000);
  await click(page, "Draw");
  await click(page, "Fit");
  await drag(page, await spot(page, [1000, 1000], -9, 500), await spot(page, [1000, 1000], 1009, 500));
  await expectAnswer(page, "-1");
});

test("playing by keyboard, with a refusal, undo and hints", async ({ page }) => {
  const [score, message] = [page.locator("#score"), page.locator("#play-message")];
  await page.goto(link(SNAKY, LEVEL, "play"));
  await expect(score).toHaveText("0 moves, cost 0, best 6");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("ArrowRight");
  await expect(message).toContainText("last is horizontal");
  await expect(score).toContainText("1 move,");
  await page.keyboard.press("u");
  for (let moves = 0; moves < 6; moves++) {
    await expect(score).toContainText(`cost ${moves}`);
    // Enter must make the move, whichever button has had the focus.
    await page.locator("#restart").focus();
    await page.keyboard.press("h");
    await expect(message).toContainText("Hint");
    await page.keyboard.press("Enter");
  }
  await expect(message).toHaveText("Solved, at the best cost.");
});

test("a block is dragged with the mouse", async ({ page }) => {
  await page.goto(`${PAGE}#example=rush-hour`);
  await retype(page, "level", "......\n......\nAA....\n......\n......\n......\n");
  await click(page, "Play");
  await expect(page.locator("#score")).toContainText("best 1");
  await drag(page, await spot(page, [6, 6], 2, 1), await spot(page, [6, 6], 2, 5));
  await expect(page.locator("#play-message")).toContainText("Solved");
});

test("a level that is too hard to solve can be played, and a stopped hint loses no move", async ({ page }) => {
  const spec = `puzzle "Far"\ninput { grid }\nstate { here = top_left; a = 1 }
    move step(d in orthogonal) { go d; a = (a * 7 + here.col) % 1000000007 }\nanswer min cost until a * a % 4 == 2`;
  await page.goto(link(spec, "...\n...\n", "play"));
  await click(page, "Stop");
  await expect(page.locator("#score")).toHaveText("0 moves, cost 0, best unknown");
  await click(page, "step(right)");
  await click(page, "Hint");
  await click(page, "Stop");
  await click(page, "step(down)");
  await expect(page.locator("#score")).toContainText("2 moves");
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 360, height: 720 }, hasTouch: true, isMobile: true });

  test("nothing is wider than the screen, and a finger paints and plays", async ({ page }) => {
    await page.goto(link(SNAKY, LEVEL));
    await expectAnswer(page, "6");
    for (const name of ["Rules and level text", "Board", "Watch", "Play", "Draw"]) {
      await click(page, name);
      expect(await page.evaluate(() => document.documentElement.scrollWidth), name).toBe(360);
    }
    await click(page, "goal");
    await page.touchscreen.tap(...(await spot(page, [2, 4], 1, 1)));
    await expectAnswer(page, "2");
    await click(page, "Play");
    await expect(page.locator("#score")).toContainText("best 2");
    await page.touchscreen.tap(...(await spot(page, [2, 4], 1, 0)));
    await page.touchscreen.tap(...(await spot(page, [2, 4], 1, 1)));
    await expect(page.locator("#play-message")).toContainText("Solved");
  });
});

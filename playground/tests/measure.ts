// Prints the figures of docs/playground.md, which says how to run it. It is a benchmark, and no figure fails it.

import type { Page } from "@playwright/test";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { click, expectAnswer, inRepository, link, PAGE, SNAKY, spot, test, winding } from "./page";

const BINARY = process.env.GRIDSPEC ?? inRepository("target/release/gridspec");
const RUNS = 5;

async function report(what: string, run: () => Promise<number> | number, runs = RUNS): Promise<number> {
  const times = [];
  while (times.length < runs) times.push(await run());
  const shown = times.map((time) => Math.round(time)).join(" ");
  const median = times.sort((a, b) => a - b)[runs >> 1] ?? NaN;
  console.log(`${what}: ${median.toFixed(0)} ms (${shown})`);
  return median;
}

/** The milliseconds from a key in an editor to the frame after the new answer. */
async function edit(page: Page, editor: string, key: string): Promise<number> {
  await page.locator(`#${editor} .cm-content`).focus();
  await page.keyboard.press("ControlOrMeta+End");
  const timer = await page.evaluateHandle(() => ({
    time: new Promise<number>((resolve) => {
      let pressed = 0;
      addEventListener("keydown", (event) => (pressed = event.timeStamp), { once: true, capture: true });
      const answer = document.getElementById("answer") as HTMLElement;
      new MutationObserver((_, observer) => {
        if (answer.dataset.state !== "answered") return;
        observer.disconnect();
        requestAnimationFrame(() => resolve(performance.now() - pressed));
      }).observe(answer, { childList: true });
    }),
  }));
  await page.keyboard.press(key);
  const time = await timer.evaluate((own) => own.time);
  await page.waitForSelector("#result[aria-busy=false]", { timeout: 120_000 });
  return time;
}

test("opening", async ({ context }) => {
  await context.addInitScript(() => {
    new MutationObserver(() => {
      if (document.querySelector("#answer[data-state=answered]")) performance.mark("answered");
    }).observe(document, { subtree: true, attributeFilter: ["data-state"] });
  });
  await report("first answer", async () => {
    const page = await context.newPage();
    await page.waitForTimeout(1000);
    await page.goto(PAGE);
    await page.waitForTimeout(2000);
    const time = await page.evaluate(() => performance.getEntriesByName("answered")[0]?.startTime ?? NaN);
    await page.close();
    return time;
  });
});

test("edits", async ({ page }) => {
  for (const example of ["snaky-walk", "keys-and-doors", "sokoban&input=1"]) {
    await page.goto(`${PAGE}#example=${example}`);
    await page.waitForTimeout(2000);
    for (const editor of ["spec", "level"]) await report(`${example}, ${editor}`, () => edit(page, editor, "Enter"), 9);
  }
});

test("a million cells", async ({ page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.goto(link(SNAKY, winding(1000)));
  await expectAnswer(page, /\d/);
  console.log(`first run: ${(await page.locator("#effort").textContent()) ?? ""}`);
  await page.waitForSelector("#result[aria-busy=false]");
  await report("an edit", () => edit(page, "level", "Enter"));
  await page.getByRole("slider").fill("400000");
  const [x, y] = await spot(page, [1, 1], 0, 0);
  for (const zoom of [0, 900, 1500, 2200]) {
    await click(page, "Fit");
    await page.mouse.move(x, y);
    await page.mouse.wheel(0, -zoom);
    await page.waitForTimeout(300);
    const frame = (turn: number) =>
      page.evaluate(async (deltaY) => {
        const [board, started] = [document.getElementById("board"), performance.now()];
        for (let frames = 0; frames < 20; frames++) {
          board?.dispatchEvent(new WheelEvent("wheel", { deltaY: frames % 2 ? deltaY : -deltaY }));
          await new Promise(requestAnimationFrame);
        }
        return (performance.now() - started) / 20;
      }, turn);
    await report(`a frame while zooming at ${Math.exp(zoom * 0.002).toFixed(0)}×`, () => frame(10), 3);
  }
});

test("the generic engine against native", async ({ page }) => {
  const largest = (spec: string) =>
    execFileSync(BINARY, ["gen", spec, "--max", "--seed", "1"], {
      encoding: "utf8",
      maxBuffer: 1 << 26,
      stdio: "pipe",
    });
  for (const [name, inputOf] of [
    ["snaky-break", () => winding(1000)],
    ["tomatoes", largest],
    ["crucible", largest],
    ["klotski", () => readFileSync(inRepository("examples/klotski/hard.txt"), "utf8")],
  ] as const) {
    const spec = inRepository(`examples/${name}/${name}.puzzle`);
    const input = inputOf(spec);
    const native = await report(`${name}, native`, () => {
      const started = performance.now();
      execFileSync(BINARY, ["run", spec], { input });
      return performance.now() - started;
    });
    await page.goto(link(readFileSync(spec, "utf8"), input));
    await page.waitForTimeout(500);
    await page.waitForSelector("#result[aria-busy=false]", { timeout: 120_000 });
    const own = await report(
      `${name}, page`,
      async () => {
        await edit(page, "spec", "Enter");
        const [, time, unit] = /([\d.]+) (m?s)$/.exec((await page.locator("#effort").textContent()) ?? "") ?? [];
        return Number(time) * (unit === "s" ? 1000 : 1);
      },
      3,
    );
    console.log(`${name}, ratio: ${(own / native).toFixed(1)}`);
  }
});

// The page answers as the command line does, and says so when it has no answer.

import { expect, type Page } from "@playwright/test";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { click, expectAnswer, inRepository, link, PAGE, retype, SNAKY, test } from "./page";

const BINARY = `${process.env.CARGO_TARGET_DIR ?? inRepository("target")}/debug/gridspec`;
const ENDLESS = `puzzle "Endless"\ninput { read n }\nanswer { let i = 0; while i != n { i = (i + 2) % 1000 }; print i }`;

/** Goes to a fragment, and gives what the page ends up showing. */
async function outcome(page: Page, address: string) {
  await page.evaluate((hash) => {
    document.getElementById("result")?.removeAttribute("aria-busy");
    location.hash = hash;
  }, new URL(address).hash);
  await page.waitForSelector("#result[aria-busy=false]");
  return {
    answer: await page.locator("#answer").textContent(),
    problems: await page.locator("#problems").textContent(),
  };
}

test("every input of every example has the command line's answer, and its route can be watched", async ({ page }) => {
  test.setTimeout(600_000);
  await page.goto(PAGE);
  await expectAnswer(page, "76");
  let count = 0;
  for (const folder of readdirSync(inRepository("examples"), { withFileTypes: true }).filter((own) =>
    own.isDirectory(),
  )) {
    const files = readdirSync(inRepository(`examples/${folder.name}`));
    const own = files.find((file) => file.endsWith(".puzzle"));
    for (const input of files.filter((file) => file.endsWith(".in"))) {
      const spec = own ? inRepository(`examples/${folder.name}/${own}`) : folder.name;
      const native = spawnSync(BINARY, ["run", spec, inRepository(`examples/${folder.name}/${input}`)], {
        encoding: "utf8",
      });
      const { answer } = await outcome(page, `${PAGE}#example=${folder.name}&input=${input.replace(".in", "")}`);
      expect([native.status, `${answer ?? ""}\n`], `${folder.name}/${input}`).toEqual([0, native.stdout]);
      await expect(page.locator("#watch-message")).toHaveText(/^Move \d|^This answer has no path/);
      count++;
    }
  }
  expect(count).toBeGreaterThan(100);
});

test("values beyond 32 bits give the command line's result", async ({ page }) => {
  await page.goto(PAGE);
  await expectAnswer(page, "76");
  const names = readdirSync(inRepository("playground/tests/wide")).filter((file) => file.endsWith(".puzzle"));
  for (const name of names) {
    const [spec, input] = [name, name.replace(".puzzle", ".in")].map((file) =>
      inRepository(`playground/tests/wide/${file}`),
    ) as [string, string];
    const native = spawnSync(BINARY, ["run", spec, input, "--max-memory", "1G"], { encoding: "utf8", env: {} });
    const { answer, problems } = await outcome(page, link(readFileSync(spec, "utf8"), readFileSync(input, "utf8")));
    if (native.status === 0) expect(`${answer ?? ""}\n`, name).toBe(native.stdout);
    else
      expect(problems, name).toContain(
        /error\[.*?\]: (.*)/.exec(native.stderr)?.[1]?.replaceAll("`", "") ?? native.stderr,
      );
  }
  expect(names.length).toBeGreaterThan(5);
});

test("a long search shows progress and can be stopped, and the next run works", async ({ page }) => {
  const counting = `puzzle "Far"\ninput { read n }\nstate { a = 0; b = 0 }\nmove x { a += 1 }\nmove y { b += a }\nanswer min cost until b * b == n`;
  await page.goto(link(counting, "2"));
  await expect(page.locator("#effort")).toHaveText(/[\d,]+ states so far/);
  await click(page, "Stop");
  await expect(page.locator("#answer[data-state=none]")).toHaveText("Stopped");
  await click(page, "Search with no time limit");
  await expect(page.locator("#answer")).toHaveText("Searching…");
  await retype(page, "level", "16");
  await expectAnswer(page, "4");
});

test("running out of time is no answer", async ({ page }) => {
  await page.goto(link(ENDLESS, "1"));
  await expect(page.locator("#answer[data-state=none]")).toHaveText("Out of time", { timeout: 60_000 });
  await retype(page, "level", "4");
  await expectAnswer(page, "4");
});

test("running out of memory is no answer", async ({ page }) => {
  await page.goto(
    link(
      `puzzle "Vast"\ninput { read n }\nlet xs = [[i, i] for i in 0..n]\nanswer xs[n - 1][0] + count({x for x in xs})`,
      "900000000",
    ),
  );
  await expect(page.locator("#answer[data-state=none]")).toHaveText("Out of memory", { timeout: 60_000 });
  await retype(page, "level", "3");
  await expectAnswer(page, "5");
});

test("recursion that is too deep for the browser is no answer", async ({ page }) => {
  await page.goto(PAGE);
  await expectAnswer(page, "76");
  const deep = await outcome(
    page,
    link(`puzzle "Deep"\ninput { read n }\nfn f(k) = if k == 0 { 0 } else { 1 + f(k - 1) }\nanswer f(n)`, "100000"),
  );
  expect(deep.answer === "100000" || deep.problems?.includes("no deeper recursion")).toBe(true);
  expect((await outcome(page, link(SNAKY, "1 2\nSG"))).answer).toBe("1");
});

test("explain and analyze are a click away", async ({ page }) => {
  await page.goto(link(SNAKY, "2 2\nS.\n.G\n"));
  await click(page, "Explain");
  await expect(page.locator("#report pre")).toContainText("fast");
  await click(page, "Close");
  await click(page, "Analyze");
  await expect(page.getByRole("row", { name: "best solutions" })).toContainText("2");
});

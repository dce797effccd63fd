// Links, files and stored work.

import { expect, type Page } from "@playwright/test";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { click, expectAnswer, link, PAGE, retype, SNAKY, test, textOf } from "./page";

const LEVEL = "2 2\nS.\n#G\n";
// Version 1 of both formats. These two must open for good.
const LINK_1 =
  "#v=1&puzzle=H4sIAAAAAAAAAx3KsQqAIBAG4Fc5_jEaytG5x7jF7IZALvGSQPHdA8cPvg7LEuGRa2tJiHE89UxiDNZbc32pU5FwkdJgDWqfFHK0kLJixSzwcPtkDCbw2_gBArbQQlcAAAA";
const WORK_1 = String.raw`{"version":1,"title":"T","saved":1,"spec":"puzzle \"T\"\nanswer 7","input":"","case":0}`;

async function download(page: Page, button: string): Promise<[name: string, path: string]> {
  const [saved] = await Promise.all([page.waitForEvent("download"), click(page, button)]);
  const path = test.info().outputPath(saved.suggestedFilename());
  await saved.saveAs(path);
  return [saved.suggestedFilename(), path];
}

test("links and work of version 1 open, and later work is left alone", async ({ page }) => {
  await page.goto(PAGE + LINK_1);
  await expectAnswer(page, "42");
  await page.evaluate((work) => {
    localStorage.setItem("gridspec.work.old", work);
    localStorage.setItem("gridspec.work.new", `{"version":2,"saved":9}`);
  }, WORK_1);
  await page.goto(PAGE);
  await expectAnswer(page, "7");
  expect(await page.evaluate(() => localStorage.getItem("gridspec.work.new"))).toBe(`{"version":2,"saved":9}`);
});

test("a shared link opens into play, and from there into the editor", async ({ page, context }) => {
  await page.goto(link(SNAKY, LEVEL));
  await expectAnswer(page, "2");
  await click(page, "Share");
  await expect(page.locator("#link")).toHaveValue(/#v=1&mode=play&puzzle=/);
  const friend = await context.newPage();
  await friend.goto(`${await page.locator("#link").inputValue()}).`);
  await expect(friend.locator("#score")).toHaveText("0 moves, cost 0, best 2");
  await expect(friend.locator("#rules")).toBeHidden();
  await click(friend, "Open in the editor");
  await expectAnswer(friend, "2");
  expect(await textOf(friend, "level")).toBe(LEVEL);
});

test("a download plays offline, and text from the spec stays text", async ({ page, context }) => {
  const title = `</script><img src=x onerror=alert(1)>`;
  const spec = `${SNAKY.replace("Snaky Walk", title).replace(/answer (.*)/, `answer { print $1; print "<b>" }`)}looks { goal "<i" }`;
  await page.goto(link(spec, LEVEL));
  await expectAnswer(page, "2\n<b>");
  await expect(page.locator("h1")).toHaveText(title);
  await click(page, "Share");
  const [name, path] = await download(page, "Download");
  expect(name).toMatch(/^[\w-]+\.html$/);
  await context.setOffline(true);
  await page.goto(pathToFileURL(path).href);
  await expect(page.locator("h1")).toHaveText(title);
  await click(page, "step(right)");
  await click(page, "step(down)");
  await expect(page.locator("#play-message")).toContainText("Solved");
  await expect(page.locator("img, b")).toHaveCount(0);
});

test("a damaged link is said to be so", async ({ page }) => {
  const whole = link(SNAKY, LEVEL);
  const changed = whole.replace(/(.)(.{30})$/, (_, one: string, rest: string) => (one === "A" ? "B" : "A") + rest);
  for (const [address, message] of [
    [whole.slice(0, -20), "damaged"],
    [changed, "damaged"],
    [`${PAGE}#v=1`, "damaged"],
    [`${PAGE}#%%%`, "damaged"],
    [whole.replace("v=1", "v=2"), "newer"],
    [`${PAGE}#work=none`, "use Share"],
    [link(SNAKY, ".".repeat(70 << 20)), "over 64 MB"],
  ] as const) {
    await page.goto("about:blank");
    await page.goto(address);
    await expect(page.getByRole("alert")).toContainText(message);
    await expectAnswer(page, "76");
  }
});

test("work survives a reload, an example, a link and another tab", async ({ page, context }) => {
  await page.goto(PAGE);
  await expectAnswer(page, "76");
  await retype(page, "level", LEVEL);
  await page.reload();
  await expectAnswer(page, "2");

  const other = await context.newPage();
  await other.goto(page.url());
  await expectAnswer(other, "2");
  await retype(other, "level", "1 2\nSG");
  await expect.poll(() => page.evaluate(() => JSON.stringify(Object.values(localStorage)))).toContain("SG");
  await retype(page, "level", "1 3\nS.G");
  await page.goto(PAGE + LINK_1);
  await expectAnswer(page, "42");
  await retype(page, "level", "5");
  await click(page, "Examples");
  await click(page, "zmija, level 1");
  await expect(page.locator("h1")).toHaveText("Zmija");

  for (const [place, answer] of ["10", "-1", "1"].entries()) {
    await click(page, "Examples");
    await page.locator("section:has(> h3:text('Your work')) .cover").nth(place).click();
    await expectAnswer(page, answer);
  }
});

test("choosing another of an example's levels keeps the one that was drawn", async ({ page }) => {
  await page.goto(PAGE);
  await expectAnswer(page, "76");
  await retype(page, "spec", `// Mine\n${SNAKY}`);
  await retype(page, "level", LEVEL);
  await page.getByLabel("The example's levels").selectOption("1");
  await expectAnswer(page, "9");
  await page.goBack();
  await expectAnswer(page, "2");
});

test("with full storage, work is not left without a word", async ({ page }) => {
  await page.goto(PAGE);
  await expectAnswer(page, "76");
  await page.evaluate(() => {
    for (let [size, key] = [1 << 22, 0]; size > 0; key++) {
      try {
        localStorage.setItem(String(key), "x".repeat(size));
      } catch {
        size >>= 1;
      }
    }
  });
  await retype(page, "level", LEVEL);
  await expect(page.getByRole("alert")).toContainText("cannot store");
  await click(page, "Examples");
  const asked = page.waitForEvent("dialog").then((dialog) => dialog.dismiss());
  await click(page, "zmija, level 1");
  await asked;
  expect(await textOf(page, "level")).toBe(LEVEL);
});

test("files open as they are really saved, and are saved back", async ({ page }) => {
  const file = (name: string, buffer: Buffer) => ({ name, buffer, mimeType: "text/plain" });
  await page.goto(PAGE + LINK_1);
  await expectAnswer(page, "42");
  await page
    .locator("#spec-file")
    .setInputFiles(file("a.puzzle", Buffer.from(`\ufeff${SNAKY.replaceAll("\n", "\r\n")}`)));
  await expect(page.locator("h1")).toHaveText("Snaky Walk");
  await page.locator("#input-file").setInputFiles(file("a.in", Buffer.from(`\ufeff${LEVEL}`, "utf16le")));
  await expectAnswer(page, "2");
  await page.locator("#input-file").setInputFiles(file("a.png", Buffer.from([0x89, 0x50, 0, 0xff, 0])));
  await expect(page.getByRole("alert")).toContainText("not a text file");

  await click(page, "Files");
  for (const [button, name, text] of [
    ["Save the rules", "snaky-walk.puzzle", SNAKY],
    ["Save the level", "snaky-walk.in", LEVEL],
    ["Save the solution as SVG", "snaky-walk.svg", "<title>Snaky Walk: 2 moves"],
  ] as const) {
    const [saved, path] = await download(page, button);
    expect([saved, readFileSync(path, "utf8")]).toEqual([name, expect.stringContaining(text)]);
  }
});

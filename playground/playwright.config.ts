import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "tests",
  projects: [
    { name: "tests", testMatch: "*.test.ts" },
    { name: "measure", testMatch: "measure.ts", timeout: 900_000 },
  ],
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  reporter: "list",
  use: {
    viewport: { width: 1360, height: 860 },
    launchOptions: { executablePath: process.env.CHROMIUM },
  },
});

// Light or dark: the system's choice, until the user makes one.

import { onClick } from "./dom";

const KEY = "gridspec.theme";

export function setUpTheme(onChange: () => void): void {
  const [root, system] = [document.documentElement, matchMedia("(prefers-color-scheme: dark)")];
  let chosen: string | null = null;
  const apply = (): void => {
    root.dataset.theme = chosen ?? (system.matches ? "dark" : "light");
    onChange();
  };
  const stored = (use: () => void): void => {
    try {
      use();
    } catch {
      // Where storage is turned off, the choice lasts as long as the page.
    }
    apply();
  };
  system.addEventListener("change", apply);
  onClick("theme", () => {
    chosen = root.dataset.theme === "dark" ? "light" : "dark";
    stored(() => localStorage.setItem(KEY, chosen ?? ""));
  });
  stored(() => (chosen = localStorage.getItem(KEY)));
}

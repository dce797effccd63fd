// Small helpers for the page. Strings only ever become text nodes.

import type { Progress } from "./engine/types";

type Tags = HTMLElementTagNameMap;

export function byId(id: string): HTMLElement;
export function byId<Own extends HTMLElement>(id: string, type: new () => Own): Own;
export function byId(id: string, type: new () => HTMLElement = HTMLElement): HTMLElement {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no #${id}`);
  return found;
}

export function element<Tag extends keyof Tags>(
  tag: Tag,
  properties: Partial<Tags[Tag]> = {},
  ...children: (Node | string)[]
): Tags[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function onClick(id: string, action: () => unknown): void {
  byId(id).addEventListener("click", () => void action());
}

/** Unlike `disabled`, this leaves the focus on the button. */
export function setUsable(id: string, isUsable: boolean): void {
  byId(id).ariaDisabled = String(!isUsable);
}

/** Replaces the children, and keeps the focus at the same place among them. */
export function refill(parent: HTMLElement, children: HTMLElement[]): void {
  const focused = [...parent.children].findIndex((child) => child === document.activeElement);
  parent.replaceChildren(...children);
  if (focused >= 0) (children[focused] ?? children.at(-1) ?? byId("board")).focus();
}

/** Text in which `code` stands between backticks. */
export function withCode(text: string): (Node | string)[] {
  return text.split(/`([^`]+)`/).map((part, place) => (place % 2 === 1 ? element("code", {}, part) : part));
}

export function say(id: string, text: string, tone: "plain" | "bad" | "good" = "plain"): void {
  const message = byId(id);
  message.replaceChildren(...withCode(text));
  message.dataset.tone = tone;
}

/** A message across the top of the page, until it is dismissed. An empty one takes it away. */
export function notify(text: string): void {
  byId("notice-text").replaceChildren(...withCode(text));
  byId("notice").hidden = text === "";
}

export function showVariables(id: string, variables: [string, string][]): void {
  const entry = ([name, value]: [string, string]): HTMLElement =>
    element("div", {}, element("dt", {}, name), element("dd", {}, value));
  byId(id).replaceChildren(...variables.map(entry));
}

export function grouped(count: number): string {
  return count.toLocaleString("en");
}

export function sentence(text: string): string {
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;
}

export function progressText({ states, leastCost }: Progress): string {
  const bound = leastCost > 0 ? `; no solution costs less than ${grouped(leastCost)}` : "";
  return states > 0 ? `${grouped(states)} states so far${bound}` : "";
}

export function saveFile(name: string, text: string, type: string): void {
  const href = URL.createObjectURL(new Blob([text], { type }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Whether the device is mainly worked by a finger. */
export function isTouched(): boolean {
  return matchMedia("(pointer: coarse)").matches;
}

export function prefersStillness(): boolean {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}

/** A function that runs `work`. Calls that come while it runs make it run once more, not once each. */
export function coalesced(work: () => Promise<void>): () => void {
  let [isRunning, isDue] = [false, false];
  const run = (): void => {
    isDue = isRunning;
    if (isRunning) return;
    isRunning = true;
    void work().finally(() => {
      isRunning = false;
      if (isDue) run();
    });
  };
  return run;
}

// The repository's examples, built into the page.

import index from "../../../examples/README.md?raw";

const files = import.meta.glob<string>(["../../../specs/*.puzzle", "../../../examples/*/*.{puzzle,in,out}"], {
  query: "?raw",
  import: "default",
  eager: true,
});

export interface Example {
  name: string;
  /** The heading that it has in the examples' README. */
  topic: string;
  summary: string;
  spec: string;
  inputs: Map<string, string>;
  /** The name of the input to open with: of those with a solution, the one with most to see. */
  first: string;
}

function example(name: string, spec: string): Example {
  const inputs = new Map<string, string>();
  let [first, most] = ["", -1];
  for (const [path, text] of Object.entries(files)) {
    if (!path.endsWith(".in") || path.split("/").at(-2) !== name) continue;
    inputs.set(stem(path), text);
    // Runs of equal characters tell how varied the board is, and the answer roughly how long its solution.
    const answer = Number(/^[^-\n]*?(\d+)/.exec(files[path.replace(/in$/, "out")] ?? "")?.[1] ?? 0);
    const interest = text.replace(/(.)\1+/g, "$1").length * Math.log1p(Math.min(answer, 100));
    if (interest > most) [first, most] = [stem(path), interest];
  }
  const topic = [...index.slice(0, placeOf(name)).matchAll(/^## (.*)/gm)].at(-1)?.[1] ?? "More";
  return { name, topic, summary: summaryOf(spec), spec, inputs, first };
}

/** The comment that a spec opens with. */
export function summaryOf(spec: string): string {
  return (/^(?:\s*\/\/.*)+/.exec(spec)?.[0] ?? "").replace(/\s*\/\/\s*/g, " ").trim();
}

function placeOf(name: string): number {
  return index.indexOf(`| [${name}](`);
}

function stem(path: string): string {
  return path.replace(/^.*\/|\.\w+$/g, "");
}

/** In the order of the README. */
export const EXAMPLES = Object.entries(files)
  .filter(([path]) => path.endsWith(".puzzle"))
  .map(([path, spec]) => example(stem(path), spec))
  .sort((a, b) => placeOf(a.name) - placeOf(b.name));

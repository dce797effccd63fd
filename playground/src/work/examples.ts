// The repository's examples, built into the page.

import index from "../../../examples/README.md?raw";

const files = import.meta.glob<string>(["../../../specs/*.puzzle", "../../../examples/*/*.{puzzle,in}"], {
  query: "?raw",
  import: "default",
  eager: true,
});

export interface Example {
  name: string;
  /** The heading that it has in the examples' README. */
  topic: string;
  /** The comment that it opens with. */
  summary: string;
  spec: string;
  inputs: Map<string, string>;
  /** The name of the input to open with: the largest, which has most to see. */
  first: string;
}

function example(name: string, spec: string): Example {
  const inputs = new Map<string, string>();
  for (const [path, text] of Object.entries(files)) {
    if (path.endsWith(".in") && path.split("/").at(-2) === name) inputs.set(stem(path), text);
  }
  const [first = ""] = [...inputs].sort(([, a], [, b]) => b.length - a.length)[0] ?? [];
  const topic = [...index.slice(0, placeOf(name)).matchAll(/^## (.*)/gm)].at(-1)?.[1] ?? "More";
  return { name, topic, summary: /^\/\/ (.*)/.exec(spec)?.[1] ?? "", spec, inputs, first };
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

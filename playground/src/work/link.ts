// A puzzle as the fragment of a link. The format is in docs/playground.md, and every version of it must go on opening.

import { fromBase64, toBase64 } from "../base64";
import type { Source } from "../engine/types";

const VERSION = "1";
/** A few kilobytes can unpack to gigabytes. */
const MOST_BYTES = 64 << 20;

export interface Linked {
  source: Source;
  plays: boolean;
}

/** Its message is for the user. */
export class BadLink extends Error {}

export function isLink(fields: URLSearchParams): boolean {
  return fields.has("v") || fields.has("puzzle");
}

export async function writeLink({ source, plays }: Linked): Promise<string> {
  const json = JSON.stringify({ spec: source.spec, input: source.input, case: source.case });
  const packed = await new Response(new Blob([json]).stream().pipeThrough(new CompressionStream("gzip"))).arrayBuffer();
  const puzzle = toBase64(new Uint8Array(packed)).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return `v=${VERSION}${plays ? "&mode=play" : ""}&puzzle=${puzzle}`;
}

export async function readLink(fields: URLSearchParams): Promise<Linked> {
  const version = fields.get("v") ?? "";
  if (/^\d+$/.test(version) && Number(version) > Number(VERSION)) {
    throw new BadLink("This link was made by a newer playground, and this one cannot open it.");
  }
  const damaged = new BadLink(
    "This link is damaged: it may have been cut short or changed on its way. Ask for it again.",
  );
  // The checksum of gzip finds any change to the puzzle.
  const json = await unpack(fields.get("puzzle") ?? "").catch((error: unknown) => {
    throw error instanceof BadLink ? error : damaged;
  });
  const source = sourceOf(json);
  if (version !== VERSION || !source) throw damaged;
  return { source, plays: fields.get("mode") === "play" };
}

/** What a link and stored work have in common, if `json` has it. */
export function sourceOf(json: unknown): Source | undefined {
  const { spec, input, case: place } = (json ?? {}) as Record<string, unknown>;
  if (typeof spec !== "string" || typeof input !== "string") return undefined;
  return { spec, input, case: typeof place === "number" && Number.isInteger(place) && place > 0 ? place : 0 };
}

async function unpack(puzzle: string): Promise<unknown> {
  // Chat programs take the mark that ends a sentence for a part of the link.
  const base64 = puzzle
    .replace(/[.,;:!?)\]>"']+$/, "")
    .replaceAll("-", "+")
    .replaceAll("_", "/");
  const packed = fromBase64(base64);
  let length = 0;
  const bounded = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller): void {
      length += chunk.length;
      if (length > MOST_BYTES) controller.terminate();
      else controller.enqueue(chunk);
    },
  });
  const bytes = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip")).pipeThrough(bounded);
  const text = await new Response(bytes).text();
  if (length > MOST_BYTES)
    throw new BadLink(`This link holds over ${MOST_BYTES >> 20} MB, which is more than the playground opens.`);
  return JSON.parse(text);
}

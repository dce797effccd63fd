// Work that is kept in the browser. The format is in docs/playground.md, and every version of it must go on opening.

import type { Source } from "../engine/types";
import { sourceOf } from "./link";

const VERSION = 1;
const PREFIX = "gridspec.work.";

export interface Work extends Source {
  id: string;
  title: string;
  /** When, in milliseconds since 1970. */
  saved: number;
}

/** `undefined` also for an entry of a later version, which is left as it is. */
export function loadWork(id: string): Work | undefined {
  try {
    const json = JSON.parse(localStorage.getItem(PREFIX + id) ?? "{}") as Record<string, unknown>;
    const source = json.version === VERSION ? sourceOf(json) : undefined;
    return source && { ...source, id, title: String(json.title), saved: Number(json.saved) };
  } catch {
    return undefined;
  }
}

/** The latest first. */
export function allWork(): Work[] {
  try {
    const ids = Object.keys(localStorage).flatMap((key) => (key.startsWith(PREFIX) ? [key.slice(PREFIX.length)] : []));
    return ids.flatMap((id) => loadWork(id) ?? []).sort((a, b) => b.saved - a.saved);
  } catch {
    return [];
  }
}

/**
 * Saves over `old` if that is still what is stored. If another tab has saved there since, both are kept.
 * It throws if the browser has no room, or allows no storage.
 */
export function saveWork(source: Source, title: string, old: Work | undefined): Work {
  const isOwn = old !== undefined && loadWork(old.id)?.saved === old.saved;
  const id = isOwn
    ? old.id
    : Array.from(crypto.getRandomValues(new Uint32Array(2)), (part) => part.toString(36)).join("");
  const saved = Math.max(Date.now(), (old?.saved ?? 0) + 1);
  localStorage.setItem(PREFIX + id, JSON.stringify({ version: VERSION, title, saved, ...source }));
  return { ...source, id, title, saved };
}

export function deleteWork(id: string): void {
  localStorage.removeItem(PREFIX + id);
}

// Decides what is open, and sees that no edit is lost.
//
// The fragment of the page's address says what is open: a link, an example or stored work. Only an edit stores anything,
// and the first edit of a link, an example or a file stores it as new work. So opening one can never overwrite work.

import { byId, notify } from "../dom";
import type { Source } from "../engine/types";
import { type Example, EXAMPLES } from "./examples";
import { BadLink, isLink, readLink } from "./link";
import { allWork, loadWork, saveWork, type Work } from "./store";

const FIRST_EXAMPLE = "snaky-walk";
/** Milliseconds from an edit to its being stored. */
const DELAY = 250;

export interface Opened {
  source: Source;
  plays?: boolean;
  /** For as long as the rules do not compile. */
  title?: string;
  /** The example that it is, and the name of its input. */
  example?: [Example, string];
}

export interface Desk {
  source: () => Source;
  title: () => string;
  open: (opened: Opened) => void;
}

export class Keeper {
  /** What the texts were last stored as. */
  private work: Work | undefined;
  private isEdited = false;
  private timer: number | undefined;
  private isOpen = false;
  /** The fragment of what is open. */
  private fragment = "";

  constructor(private readonly desk: Desk) {
    addEventListener("hashchange", () => void this.follow());
    addEventListener("pagehide", () => this.save());
    document.addEventListener("visibilitychange", () => this.save());
    addEventListener("beforeunload", (event) => {
      if (!this.save()) event.preventDefault();
    });
  }

  onEdit(): void {
    this.isEdited = true;
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => this.save(), DELAY);
  }

  /** Stored work remembers its case, but looking at another case of an example is no work. */
  onCase(): void {
    if (this.work) this.onEdit();
  }

  /** A player has gone on to the editor, and a reload should stay there. */
  onEditor(): void {
    const fields = new URLSearchParams(this.fragment || byId("puzzle", HTMLMetaElement).content);
    fields.delete("mode");
    this.setFragment(fields.toString());
  }

  /** Opens what a fragment names, as a step in the browser's history. */
  async go(fields: Record<string, string>): Promise<void> {
    this.save();
    history.pushState(null, "", `#${new URLSearchParams(fields).toString()}`);
    await this.follow();
  }

  /** Opens texts from elsewhere as new work. */
  adopt(source: Source): void {
    if (!this.mayLeave()) return;
    history.pushState(null, "");
    this.show({ source }, undefined);
    // At once, for the sake of the address; and again a moment later, when the title is known.
    this.isEdited = true;
    this.save();
    this.onEdit();
  }

  /** Opens what the address names. */
  async follow(): Promise<void> {
    const fragment = location.hash.slice(1);
    if (!this.mayLeave(fragment)) {
      this.setFragment(this.fragment);
      return;
    }
    try {
      const [opened, work] = await find(fragment || byId("puzzle", HTMLMetaElement).content);
      notify("");
      this.show(opened, work);
      this.setFragment(work ? `work=${work.id}` : fragment);
    } catch (error) {
      if (!(error instanceof BadLink)) throw error;
      if (this.isOpen) this.setFragment(this.fragment);
      else this.show(...(await find("")));
      notify(error.message);
    }
  }

  /** Gives whether all edits are stored. */
  save(): boolean {
    if (!this.isEdited) return true;
    try {
      this.work = saveWork(this.desk.source(), this.desk.title(), this.work);
      this.isEdited = false;
      this.setFragment(`work=${this.work.id}`);
    } catch {
      notify("This browser cannot store your work: its storage is full or turned off. Save it under Files.");
    }
    byId("saved").textContent = this.isEdited ? "Not saved" : "Saved in this browser";
    return !this.isEdited;
  }

  /** Saving sets the address, so the `fragment` that is being opened is put back. */
  private mayLeave(fragment?: string): boolean {
    const own = this.fragment;
    if (!this.save()) return confirm("Your changes could not be stored, and will be lost. Go on?");
    if (fragment !== undefined && own !== this.fragment) history.replaceState(null, "", `#${fragment}`);
    return true;
  }

  private show(opened: Opened, work: Work | undefined): void {
    [this.work, this.isEdited, this.isOpen] = [work, false, true];
    byId("saved").textContent = work ? "Saved in this browser" : "";
    this.desk.open(opened);
  }

  private setFragment(fragment: string): void {
    this.fragment = fragment;
    if (location.hash.slice(1) !== fragment) history.replaceState(null, "", `#${fragment}`);
  }
}

/** With an empty fragment: the latest work, or else the first example. */
async function find(fragment: string): Promise<[Opened, Work | undefined]> {
  const fields = new URLSearchParams(fragment);
  if (isLink(fields)) return [await readLink(fields), undefined];
  const work = fragment === "" ? allWork()[0] : loadWork(fields.get("work") ?? "");
  if (work) return [{ source: work, title: work.title }, work];
  if (fields.has("work")) {
    throw new BadLink("This address is of work that is not stored in this browser. To send a puzzle, use Share.");
  }
  const example = EXAMPLES.find(({ name }) => name === (fragment === "" ? FIRST_EXAMPLE : fields.get("example")));
  if (!example) throw new BadLink("This link is damaged: it names no puzzle. Ask for it again.");
  const name = [...example.inputs.keys()].find((own) => own === fields.get("input")) ?? example.first;
  const source = { spec: example.spec, input: example.inputs.get(name) ?? "", case: 0 };
  return [{ source, example: [example, name], plays: fields.get("mode") === "play" }, undefined];
}

// Opening and saving the rules and the level.

import { byId, notify, onClick, saveFile } from "../dom";
import { type Engine, Failure, quick } from "../engine/engine";
import { inBrief } from "../problems";
import type { Desk, Keeper } from "../work/keeper";

const MOST_BYTES = 64 << 20;

export function fileName(desk: Desk, extension: string): string {
  const words = desk
    .title()
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu) ?? ["puzzle"];
  return `${words.join("-").slice(0, 60)}.${extension}`;
}

/** `solver` holds the route that is being watched, if `hasRoute`. */
export function setUpFiles(desk: Desk, keeper: Keeper, solver: Engine, hasRoute: () => boolean): void {
  const dialog = byId("filing", HTMLDialogElement);

  const open = async (specFile: File | undefined, inputFile: File | undefined): Promise<void> => {
    dialog.close();
    notify("");
    try {
      const [spec, input] = [specFile && (await read(specFile, true)), inputFile && (await read(inputFile, false))];
      keeper.adopt({ spec: spec ?? desk.source().spec, input: input ?? (await inputFor(spec, desk)), case: 0 });
    } catch (error) {
      notify(`The file cannot be opened. ${error instanceof Failure ? inBrief(error) : String(error)}`);
    }
  };

  onClick("files", () => dialog.showModal());
  for (const sort of ["spec", "input"]) {
    const picker = byId(`${sort}-file`, HTMLInputElement);
    onClick(`open-${sort}`, () => picker.click());
    picker.addEventListener("change", () => {
      const file = picker.files?.[0];
      picker.value = "";
      if (file) void (sort === "spec" ? open(file, undefined) : open(undefined, file));
    });
  }
  addEventListener("dragover", (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
  addEventListener("drop", (event) => {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length === 0) return;
    event.preventDefault();
    const isSpec = (file: File): boolean => /\.puzzle(\.txt)?$/i.test(file.name);
    void open(
      files.find(isSpec),
      files.find((file) => !isSpec(file)),
    );
  });

  // With a type of text, some browsers add `.txt` to the name.
  onClick("save-spec", () => saveFile(fileName(desk, "puzzle"), desk.source().spec, "application/octet-stream"));
  onClick("save-input", () => saveFile(fileName(desk, "in"), desk.source().input, "application/octet-stream"));
  onClick("save-svg", async () => {
    const svg = hasRoute() ? await solver.call("svg").catch(() => undefined) : undefined;
    if (svg) {
      saveFile(fileName(desk, "svg"), svg, "image/svg+xml");
    } else {
      dialog.close();
      notify("There is no solution to draw.");
    }
  });
}

async function read(file: File, isSpec: boolean): Promise<string> {
  if (file.size > MOST_BYTES) throw new RangeError(`${file.name} has over ${MOST_BYTES >> 20} MB.`);
  const { text, problems } = await quick.call("decode", new Uint8Array(await file.arrayBuffer()), isSpec);
  if (problems.some((own) => own.severity === "error")) throw new Failure(problems);
  if (problems.length > 0) notify(`${file.name}: ${inBrief(new Failure(problems))}`);
  return text;
}

/** For rules that come alone: their own example, or else the present level. */
async function inputFor(spec: string | undefined, desk: Desk): Promise<string> {
  const { input } = desk.source();
  if (spec === undefined) return input;
  return (await quick.call("example", spec).catch(() => undefined)) ?? input;
}

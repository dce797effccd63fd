// A link to the puzzle, and a copy of the page that plays it.

import { byId, grouped, onClick, saveFile, say } from "../dom";
import type { Desk } from "../work/keeper";
import { writeLink } from "../work/link";
import { fileName } from "./files";

/** Chat and mail programs cut longer links. */
const LONG_LINK = 8000;

/** `page` is the document as it was loaded. */
export function setUpSharing(desk: Desk, page: HTMLElement): void {
  const [link, plays] = [byId("link", HTMLInputElement), byId("link-plays", HTMLInputElement)];

  const update = async (): Promise<void> => {
    const fragment = await writeLink({ source: desk.source(), plays: plays.checked });
    link.value = `${location.href.replace(/#.*/, "")}#${fragment}`;
    const onDisk = location.protocol === "file:" && "This page is a file on your device, so the link opens only here.";
    const long =
      link.value.length > LONG_LINK && `The link has ${grouped(link.value.length)} characters, and may be cut short.`;
    const doubt = onDisk || long;
    say("link-message", doubt ? `${doubt} To send the puzzle, download it.` : "");
  };

  plays.addEventListener("change", () => void update());
  link.addEventListener("focus", () => link.select());
  onClick("share", async () => {
    await update();
    byId("sharing", HTMLDialogElement).showModal();
  });
  onClick("copy", async () => {
    try {
      await navigator.clipboard.writeText(link.value);
      say("link-message", "Copied.", "good");
    } catch {
      link.focus();
      say("link-message", "The browser does not let the page copy. The link is selected, for you to copy.");
    }
  });
  onClick("download", async () => {
    const copy = page.cloneNode(true) as HTMLElement;
    copy.querySelector("#puzzle")?.setAttribute("content", await writeLink({ source: desk.source(), plays: true }));
    saveFile(fileName(desk, "html"), `<!doctype html>\n${copy.outerHTML}`, "text/html");
  });
}

import { setUpFiles } from "./dialogs/files";
import { setUpGallery } from "./dialogs/gallery";
import { setUpReports } from "./dialogs/report";
import { setUpSharing } from "./dialogs/share";
import { notify, onClick } from "./dom";
import { Playground } from "./playground";
import "./style/page.css";
import "./style/editor.css";
import "./style/stage.css";
import "./style/dialogs.css";
import { setUpTheme } from "./theme";

// Before anything changes it: "Download" saves a copy.
const page = document.documentElement.cloneNode(true) as HTMLElement;

const playground = new Playground();
setUpTheme(() => playground.retheme());
setUpGallery(playground.keeper);
setUpReports(() => playground.source());
setUpSharing(playground, page);
setUpFiles(playground, playground.keeper, playground.answerer.engine, () => playground.hasRoute);
onClick("notice-close", () => notify(""));
for (const dialog of document.querySelectorAll("dialog")) {
  dialog.querySelector("[data-closes]")?.addEventListener("click", () => dialog.close());
  // Only a press beside a dialog has the dialog itself as its target.
  dialog.addEventListener("mousedown", ({ target }) => {
    if (target === dialog) dialog.close();
  });
}
void playground.keeper.follow();

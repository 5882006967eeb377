// The address's fragment names the screen and holds its settings, so that a link, a reload and Back all work.
//
// A screen is a module with `start()`, which is called once; `show(settings)`, which is called whenever its address
// is visited; and perhaps `takeFiles(files, target)`, which gets the files that are dropped anywhere on it.

import * as bench from "./bench.js";
import * as draw from "./drawing.js";
import {droppedFiles} from "./files.js";
import {$, call, complain, say} from "./page.js";
import * as picture from "./picture.js";
import * as score from "./scoring.js";
import * as worlds from "./worlds.js";

const trouble = $("#trouble"), started = {}, study = call("drawing/study");
let shown;

async function show() {
  say(trouble);
  try {
    const screens = (await study).gives_feedback ? {try: picture, worlds, score, bench, draw} : {draw};
    const address = location.hash, [asked, query] = address.slice(1).split("?");
    const name = Object.hasOwn(screens, asked) ? asked : Object.keys(screens)[0];
    $("nav").hidden = !screens.try;
    for (const link of $("nav").children) {
      const isShown = link.dataset.screen === name;
      $(`#${link.dataset.screen}-screen`).hidden = !isShown;
      link.ariaCurrent = isShown;
      if (isShown && name === asked) link.hash = address.replace(/&enlarged=[^&]*/, ""); // a tab leads back to where it was left
    }
    if (shown && shown !== screens[name]) scrollTo(0, 0);
    shown = screens[name];
    await (started[name] ??= shown.start(await study));
    if (address === location.hash) await shown.show?.(Object.fromEntries(new URLSearchParams(query)));
  } catch (error) {
    complain(trouble, "This screen did not load", error, "Reload the page to try again.");
  }
}

addEventListener("hashchange", show);
for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, async event => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault(); // or the file would replace the page
    document.body.classList.toggle("dragging", type === "dragover");
    if (type !== "drop") return;
    say(trouble);
    const files = await droppedFiles(event.dataTransfer);
    await Promise.allSettled(Object.values(started));
    if (!shown?.takeFiles) complain(trouble, "Not taken", "this screen takes no files");
    else if (!files.length) complain(trouble, "Not taken", "the folder is empty");
    else shown.takeFiles(files, event.target);
  });
}
show();

// The address's fragment names the screen that is shown. A screen is started when it is first shown.

import {startDrawing} from "./drawing.js";
import {$, complain, say} from "./page.js";
import {startPicture} from "./picture.js";
import {startScoring} from "./scoring.js";
import {startWorlds} from "./worlds.js";

const SCREENS = {try: startPicture, worlds: startWorlds, score: startScoring, draw: startDrawing};
const started = new Set();

async function show() {
  const asked = location.hash.slice(1), shown = Object.hasOwn(SCREENS, asked) ? asked : "try";
  for (const name in SCREENS) {
    $(`#${name}-screen`).hidden = name !== shown;
    $(`nav a[href="#${name}"]`).ariaCurrent = name === shown;
  }
  say($("#trouble"));
  if (started.has(shown)) return;
  started.add(shown);
  try {
    await SCREENS[shown]();
  } catch (error) {
    started.delete(shown);
    complain($("#trouble"), "This screen did not load", error, "Reload the page to try again.");
  }
}

addEventListener("hashchange", show);
// A file that misses its box would otherwise replace the page.
for (const type of ["dragover", "drop"]) {
  addEventListener(type, event => { if (event.dataTransfer.types.includes("Files")) event.preventDefault(); });
}
show();

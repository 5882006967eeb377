// One dialog shows a picture enlarged. It is open while the address has `enlarged`, so a link opens it and Back closes it.

import {$, element, say} from "./page.js";

const dialog = $("#enlarged");

/** Return the address without its enlarged picture. */
const closedAddress = () => location.hash.replace(/&enlarged=[^&]*/, "");

/** Show the `picture`, which is an element, with its title and what is to be said of it. */
export function enlarge(title, picture, ...content) {
  if (closedAddress() === location.hash) return; // the user has gone on meanwhile
  say($("h2", dialog), title);
  $(".frame", dialog).replaceWith(element("div", {className: "frame"}, picture));
  say($(".about", dialog), ...content);
  dialog.showModal();
}

dialog.addEventListener("click", event => event.target.matches("dialog, .close") && dialog.close());
dialog.addEventListener("close", () => dialog.open || closedAddress() === location.hash || location.replace(closedAddress()));
addEventListener("hashchange", () => closedAddress() === location.hash && dialog.close());

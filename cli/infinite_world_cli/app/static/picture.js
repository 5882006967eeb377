// The first screen reads one picture, and scores it against a caption.

import {EXAMPLES} from "./examples.js";
import {checkSizes, onChosen} from "./files.js";
import {$, call, complain, element, note, pause, readingNotes, say, spaced, turns} from "./page.js";

const TYPING_MS = 350, SLOW_MS = 4000;
const reply = $("#reply"), caption = $("#caption"), message = $("#picture-message");
const readingTurn = turns(), gradingTurn = turns();
let limits, shown = null, exampleCaption;

export async function start() {
  limits = await call("runs/limits");
  onChosen($("#picture-drop input"), takeFiles);
  reply.oninput = () => read(reply.value.trim() && new File([reply.value], "the pasted text"), {isText: true, wait: TYPING_MS});
  caption.oninput = () => grade(TYPING_MS);
  $("#show-overlay").onchange = showPicture;
  addEventListener("paste", paste);
  for (const [name, make] of Object.entries(EXAMPLES)) {
    $("#examples").append(element("button", {onclick: () => takeExample(make)}, name));
  }
}

/** A pasted reply takes the place of the last one, unless it is pasted over a part that was selected. */
function paste(event) {
  if ($("#try-screen").hidden) return;
  const {files} = event.clipboardData, text = event.clipboardData.getData("text"), isTyping = event.target.matches?.("textarea, input:not([type=file], [type=checkbox])");
  if (files.length && !(isTyping && text)) {
    event.preventDefault();
    takeFiles([...files].map(file => ({name: file.name, file})));
  } else if (text && (!isTyping || (event.target === reply && reply.selectionStart === reply.selectionEnd))) {
    event.preventDefault();
    dropExampleCaption();
    reply.value = text;
    reply.oninput();
  }
}

function dropExampleCaption() {
  if (caption.value === exampleCaption) caption.value = ""; // it does not describe the new picture
}

export function takeFiles(files) {
  reply.value = "";
  dropExampleCaption();
  if (files.length === 1) return read(files[0].file, {reveal: true});
  read(null);
  complain(message, "Not read", `this screen takes one picture, and ${files.length} came`, "Score a model takes many.");
}

async function takeExample(make) {
  const signal = readingTurn();
  try {
    const example = await make();
    if (signal.aborted) return;
    [reply.value, caption.value] = [example.text ?? "", exampleCaption = example.caption];
    read(example.file ?? new File([example.text], "the example's text"), {reveal: true});
  } catch (error) {
    complain(message, "No example", error);
  }
}

/** Clear the result, and then read `file` if there is one. `reveal` scrolls to the result, which a phone has below. */
async function read(file, {isText = false, wait = 0, reveal = false} = {}) {
  const signal = readingTurn();
  shown = null;
  grade();
  $("#picture-read").hidden = true;
  $("#picture-hint").hidden = Boolean(file);
  say(message, ...(file ? [`Reading ${file.name}…`] : []));
  if (!file) return;
  const slow = setTimeout(() => signal.aborted || message.append(" The first reading after installing takes a minute or so."), SLOW_MS);
  try {
    checkSizes([{name: file.name, file}], limits);
    await pause(wait);
    shown = await call("picture", {method: "POST", body: file, signal});
    say(message);
    say($("#reading"), note(`Read in ${file.name}`), element("strong", {}, shown.words), ...readingNotes(shown));
    $("#picture-read").hidden = false;
    showPicture();
    grade();
  } catch (error) {
    if (signal.aborted) return;
    error.message = error.message.replace(/^not an image that Pillow knows, nor/, isText ? "it does not hold" : "it is not an image, nor");
    complain(message, `Cannot read ${file.name}`, error);
  } finally {
    clearTimeout(slow);
  }
  if (reveal) $("#picture").decode().catch(() => {}).then(() => $("#picture-result").scrollIntoView({block: "nearest"}));
}

function showPicture() {
  $("#picture").src = $("#show-overlay").checked ? shown.overlay : shown.plain;
}

async function grade(wait = 0) {
  const signal = gradingTurn(), place = $("#grade");
  say($("#caption-message"));
  say(place, note(caption.value.trim() ? "Scoring…" : "Type a caption to get a score."));
  if (!shown || !caption.value.trim()) return;
  const json = {reading: shown.reading, caption: caption.value};
  await pause(wait);
  try {
    const {score, reason, target} = await call("picture/score", {method: "POST", json, signal});
    const asked = [spaced(target.figure), target.count ? `count ${target.count}` : "any count", target.color ?? "any colour"];
    say(
      place,
      element("strong", {className: score === 100 ? "good" : ""}, String(Math.round(score * 10) / 10)),
      element("div", {}, `of 100: ${reason || "exactly right"}`, note(`The caption asks for: ${asked.join(", ")}`)),
    );
  } catch (error) {
    if (signal.aborted) return;
    say(place);
    complain($("#caption-message"), "No score", error);
  }
}

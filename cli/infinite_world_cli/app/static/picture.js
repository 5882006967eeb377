// The first screen reads one picture or reply. It scores that against a caption, or judges it on a benchmark's problem.

import {EXAMPLES} from "./examples.js";
import {checkSizes, onChosen} from "./files.js";
import {$, call, complain, element, note, pause, readingNotes, say, spaced, turns} from "./page.js";
import {showProblem} from "./problems.js";

const TYPING_MS = 350, SLOW_MS = 6000;
const reply = $("#reply"), caption = $("#caption"), message = $("#picture-message");
const readingTurn = turns(), gradingTurn = turns();
let limits, exampleCaption, isProblem = false, problem, given, found; // `found` is what the server made of the `given` file

export async function start() {
  limits = await call("runs/limits");
  onChosen($("#picture-drop input"), takeFiles);
  reply.oninput = () => read(reply.value.trim() && new File([reply.value], "the pasted text"), {wait: TYPING_MS});
  caption.oninput = () => grade(TYPING_MS);
  $("#show-overlay").onchange = showPicture;
  $("#show-solution").onclick = () => takeText(problem.solution, "the solution");
  addEventListener("paste", paste);
  for (const [name, make] of Object.entries(EXAMPLES)) {
    $("#examples").append(element("button", {onclick: () => takeExample(make)}, name));
  }
}

export async function show(asked) {
  const wasProblem = isProblem;
  isProblem = $("#try-screen").classList.toggle("on-problem", "task" in asked);
  $("#try-screen").classList.toggle("on-text", isProblem && asked.task !== "image");
  [$("#on-caption").ariaCurrent, $("#on-problem").ariaCurrent] = [!isProblem, isProblem];
  if (!isProblem && !wasProblem) return;
  problem = null;
  read(given);
  if (isProblem && (problem = await showProblem(asked))) read(given);
}

/** A pasted reply takes the place of the last one, unless it is pasted over a part that was selected. */
function paste(event) {
  if ($("#try-screen").hidden) return;
  const {files} = event.clipboardData, text = event.clipboardData.getData("text");
  const isTyping = event.target.matches?.("textarea, input:not([type=file], [type=checkbox])");
  if (files.length && !(isTyping && text)) {
    event.preventDefault();
    takeFiles([...files].map(file => ({name: file.name, file})));
  } else if (text && (!isTyping || (event.target === reply && reply.selectionStart === reply.selectionEnd))) {
    event.preventDefault();
    dropExampleCaption();
    takeText(text, "the pasted text");
  }
}

function dropExampleCaption() {
  if (caption.value === exampleCaption) caption.value = ""; // it does not describe the new picture
}

function takeText(text, name) {
  reply.value = text;
  read(new File([text], name), {reveal: true});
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
async function read(file, {wait = 0, reveal = false} = {}) {
  const signal = readingTurn(), isReady = Boolean(file) && (!isProblem || Boolean(problem));
  [given, found] = [file, null];
  grade();
  $("#picture-read").hidden = true;
  $("#picture-hints").hidden = isReady;
  say(message, isReady && `Reading ${file.name}…`);
  if (!isReady) return;
  const slow = setTimeout(() => signal.aborted || message.append(" The first reading after installing takes a minute or so."), SLOW_MS);
  try {
    checkSizes([{name: file.name, file}], limits);
    await pause(wait);
    found = await call(isProblem ? "suite/verdict" : "picture", {method: "POST", body: file, query: isProblem && problem?.query, signal});
  } catch (error) {
    return signal.aborted || complain(message, `Cannot read ${file.name}`, error);
  } finally {
    clearTimeout(slow);
  }
  say(message);
  say($("#reading"), ...found.words ? [note(`Read in ${file.name}`), element("strong", {}, found.words), ...readingNotes(found)] : []);
  $("#picture-read").hidden = false;
  showPicture();
  grade();
  if (reveal) $("#picture").decode().catch(() => {}).then(() => $("#picture-result").scrollIntoView({block: "nearest"}));
}

function showPicture() {
  $("#pictured").hidden = !found.overlay;
  if (found.overlay) $("#picture").src = $("#show-overlay").checked ? found.overlay : found.plain;
}

async function grade(wait = 0) {
  const signal = gradingTurn(), place = $("#grade");
  const state = (isRight, outcome, ...details) => say(place, element("strong", {className: isRight ? "good" : ""}, outcome), element("div", {}, ...details));
  say($("#caption-message"));
  if (!found) return;
  if (isProblem) {
    const {passed, reason, outcome} = found;
    return state(passed, passed ? "Passed" : "Failed", reason || "exactly right", !passed && outcome !== "wrong" && note(`It counts as “${outcome}”.`));
  }
  say(place, note(caption.value.trim() ? "Scoring…" : "Type a caption to get a score."));
  if (!caption.value.trim()) return;
  const json = {reading: found.reading, caption: caption.value};
  await pause(wait);
  try {
    const {score, reason, target} = await call("picture/score", {method: "POST", json, signal});
    const asked = [spaced(target.figure), target.count ? `count ${target.count}` : "any count", target.color ?? "any colour"];
    state(score === 100, String(Math.round(score * 10) / 10), `of 100: ${reason || "exactly right"}`, note(`The caption asks for: ${asked.join(", ")}`));
  } catch (error) {
    if (signal.aborted) return;
    say(place);
    complain($("#caption-message"), "No score", error);
  }
}

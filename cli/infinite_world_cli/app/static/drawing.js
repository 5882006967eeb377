// This screen is the paper's test for people. A drawing counts once it is confirmed, and is then final.

import {Pad} from "./pad.js";
import {$, call, complain, counted, download, element, readingNotes, say} from "./page.js";
import {STORAGE_KEY, Sitting} from "./sitting.js";

const HINTS = {freehand: "Drag to draw. You may lift the pen.", corners: "Click each corner; drag to move one."};
const welcome = $("#welcome"), message = $("#verdict"), pad = new Pad($("#pad"), keepDraft);
let terms, sitting, task, shownAt, verdicts = [], isBusy = false;

export async function startDrawing() {
  terms = await call("drawing/terms");
  const until = terms.is_space ? "until this Space restarts" : "until whoever runs it deletes them";
  for (const place of document.querySelectorAll(".keeping")) {
    say(place, `Your drawings, their order and their times are kept under a random id in the server's folder “${terms.folder}”, ${until}. `
      + "This browser keeps a copy until you choose New participant. No other participant can see them.");
  }
  if (!terms.allows_feedback) Object.assign(welcome.elements.withheld, {checked: true, disabled: true});
  welcome.onsubmit = begin;
  for (const button of $("#tools").children) button.onclick = () => chooseTool(button.value);
  $("#undo").onclick = () => pad.undo();
  $("#clear").onclick = () => pad.clear();
  $("#confirm").onclick = confirmDrawing;
  $("#skip").onclick = () => act("Not skipped", skip);
  $("#end").onclick = () => confirm("End the test? The drawings that are left cannot be done later.") && act("Not ended", end);
  $("#leave").onclick = () => confirm("Pass this browser on? Your drawings stay on the server, but you cannot come back to them.")
    && act("Not passed on", () => sitting.leave().then(() => location.reload()));
  $("#download-drawings").onclick = () => act("Not downloaded", async () => download(await sitting.zip(), `${sitting.state.participant}.zip`));
  addEventListener("keydown", event => {
    if ((event.ctrlKey || event.metaKey) && event.key === "z" && $("#pad").checkVisibility()) pad.undo();
  });
  addEventListener("storage", ({key}) => {
    if (key === STORAGE_KEY && Sitting.resume()?.record.secret !== sitting?.record.secret) location.reload();
  });
  if ((sitting = Sitting.resume())) await open();
  else welcome.hidden = false;
}

async function begin(event) {
  event.preventDefault();
  if (sitting) return; // it was a double click
  sitting = Sitting.begin({shuffled: welcome.elements.shuffled.checked, feedback: !welcome.elements.withheld.checked});
  try {
    await open();
  } catch (error) {
    sitting = null;
    complain($(".message", welcome), "Not started", error);
  }
}

/** Show the sitting as it was left, and send any drawing whose confirmation was cut off. */
async function open() {
  await sitting.synchronize();
  const {pending, draft, tool = "freehand"} = sitting.record;
  const isUnsaved = pending && await sitting.confirm(pending.task, pending.drawing).then(() => false, () => true);
  const left = isUnsaved ? sitting.record.draft : draft;
  // A draft that was begun while the last drawing was being sent is of the next task.
  if (left && (left.task === sitting.state.task || pending)) pad.reset(left.strokes);
  if (left?.task === sitting.state.task) ({task, shownAt} = left);
  welcome.hidden = true;
  $("#sitting").hidden = false;
  chooseTool(tool);
  showState();
  if (isUnsaved) complain(message, "Not saved", new Error("the server did not take your last drawing"), "Press Confirm again.");
  else if (!sitting.isKept) complain(message, "Do not reload", new Error("this browser will not store your place in the test"));
  showResults();
}

function chooseTool(tool) {
  pad.tool = tool;
  sitting.keep({tool});
  for (const button of $("#tools").children) button.ariaPressed = button.value === tool;
  say($("#pad-hint"), HINTS[tool]);
}

function keepDraft() {
  sitting.keep({draft: {task, shownAt, strokes: pad.strokes}});
}

/** Do one thing with the server at a time, and say so if it fails. The pad takes strokes meanwhile. */
async function act(failure, work, advice) {
  if (isBusy) return;
  $("#confirm").disabled = $("#skip").disabled = isBusy = true;
  try {
    await work();
  } catch (error) {
    complain(message, failure, error, advice);
  } finally {
    $("#confirm").disabled = $("#skip").disabled = isBusy = false;
  }
}

function confirmDrawing() {
  if (pad.isBlank) return say(message, "Draw on the canvas first.");
  act("Not saved", async () => {
    const drawn = task, drawing = {strokes: pad.take(), shown_at: shownAt, confirmed_at: new Date().toISOString()};
    say(message, "Saving…");
    keepDraft();
    const counts = await sitting.confirm(drawn, drawing).catch(error => {
      pad.settle(false);
      throw error;
    });
    pad.settle(true);
    showState();
    if (!counts) say(message, `This drawing does not count: ${terms.tasks[drawn]} was settled already, and that is final.`);
    else say(message, sitting.state.withholds_feedback ? "Saved. The scores come at the end." : "Saved. Reading it…");
    showResults(counts && drawn);
  }, "Your drawing is kept; press Confirm again.");
}

async function skip() {
  await sitting.skip(task);
  const isLast = sitting.state.task === task;
  if (!isLast) pad.reset();
  say(message, isLast ? "This is the only one left. To leave it out, end the test." : "Skipped. It comes back at the end.");
  showState();
}

async function end() {
  await sitting.end();
  say(message);
  showState();
  showResults();
}

function showState() {
  const {state} = sitting, total = Object.keys(terms.tasks).length;
  if (task !== state.task) [task, shownAt] = [state.task, new Date().toISOString()];
  keepDraft();
  say($("#task"), task ? `Draw ${terms.tasks[task]}` : "The test is over. Thank you!");
  say($("#place"), task ? `${state.done.length + 1}/${total}` : "");
  say($("#participant"), state.participant);
  $("#drawing-controls").hidden = $("#end").hidden = !task;
  $("#download-drawings").disabled = !state.done.length;
  if (!verdicts.length) say($("#scores"), `${counted(state.done.length, "drawing")} saved`);
}

/** Fetch the verdicts that are new. The one on the task `latest` is also shown under the pad. */
async function showResults(latest) {
  const start = verdicts.length, saved = message.firstChild;
  try {
    const results = await sitting.results(start);
    if (!results || start + results.verdicts.length < verdicts.length) return;
    verdicts = [...verdicts.slice(0, start), ...results.verdicts];
    say($("#scores"), `Your ZSI is ${results.zsi.toFixed(1)}, over ${verdicts.length} of ${Object.keys(terms.tasks).length} drawings`);
    say($("#verdicts"), ...verdicts.map(card).reverse());
    if (latest && message.firstChild === saved) say(message, card(verdicts.find(each => each.task === latest)));
  } catch (error) {
    complain(message, "Saved, but not read", error, "The score comes with the next one.");
  }
}

function card(verdict) {
  const {task: drawn, score, reason, words, overlay} = verdict;
  return element("div", {className: "verdict"}, element("img", {src: overlay, alt: `Your drawing, read as ${words}`}), element(
    "div", {},
    element("strong", {className: score === 100 ? "good" : ""}, `Scored ${score.toFixed(0)}: ${reason || "exactly right"}`),
    element("p", {className: "note"}, `Asked: ${terms.tasks[drawn]}`),
    words !== reason && element("p", {className: "note"}, `Read: ${words}`),
    ...readingNotes(verdict),
  ));
}

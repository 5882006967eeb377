// This screen is the paper's test for people. It shows the sitting's record, and each control changes that record.

import {Pad, replay} from "./pad.js";
import {$, complain, counted, download, element, exclusively, note, readingNotes, say} from "./page.js";
import {Sitting} from "./sitting.js";

const HINTS = {freehand: "Drag to draw. You may lift the pen.", corners: "Click each corner; drag to move one."};
const welcome = $("#welcome"), message = $("#verdict"), pad = new Pad($("#pad"), step => editDraft(steps => steps.push(step)));
let study, sitting, draftComplaint;
let results = {}; // of one participant: the `zsi` and `verdicts` so far, and how many drawings they were `asked` for

export async function start(served) {
  [study, sitting] = [served, new Sitting(served, render)];
  const until = study.is_space ? "until this Space restarts" : "until whoever runs it deletes them";
  for (const place of document.querySelectorAll(".keeping")) {
    say(place, `Your drawings, their order and their times are kept under a random id in the server's folder “${study.folder}”, ${until}. `
      + "This browser keeps a copy until you choose New participant. No other participant can see them.");
  }
  $("#withhold").hidden = !study.gives_feedback;
  $("#no-feedback").hidden = study.gives_feedback;
  welcome.onsubmit = begin;
  for (const button of $("#tools").children) button.onclick = () => sitting.update(record => { record.tool = button.value; });
  $("#undo").onclick = () => editDraft(steps => steps.pop());
  $("#clear").onclick = () => editDraft(steps => replay(steps).strokes.length && steps.push(["clear"]));
  $("#confirm").onclick = () => exclusively([$("#confirm"), $("#skip")], confirmDrawing);
  $("#skip").onclick = () => exclusively([$("#confirm"), $("#skip")], skip);
  $("#end").onclick = () => confirm("End the test? The drawings that are left cannot be done later.")
    && attempt("Not ended", () => sitting.synchronize("end").then(() => $("#task").focus()));
  $("#leave").onclick = () => confirm("Pass this browser on? Your drawings stay on the server, but you cannot come back to them.")
    && attempt("Not passed on", () => sitting.leave());
  $("#download-drawings").onclick = () => attempt("Not downloaded", async () => download(await sitting.zip(), `${sitting.record.state.participant}.zip`));
  addEventListener("keydown", event => {
    if ((event.ctrlKey || event.metaKey) && event.key === "z" && $("#pad").checkVisibility()) $("#undo").click();
  });
  if (!sitting.record) await sitting.adopt();
  if (sitting.record) await attempt("Not up to date", () => sitting.synchronize());
  render();
}

/** Do something with the server, and return whether it worked. If not, say so in `place`. */
async function attempt(failure, work, {advice, place = message} = {}) {
  try {
    await work();
    if (place.matches(".error")) say(place);
    return true;
  } catch (error) {
    if (error.status === 409) location.reload(); // the server now runs another study
    complain(place, failure, error, advice);
    return false;
  }
}

async function begin(event) {
  event.preventDefault();
  const {shuffled, withheld} = welcome.elements, settings = {shuffled: shuffled.checked, feedback: study.gives_feedback && !withheld.checked};
  say(message);
  if (!await attempt("Not started", () => sitting.begin(settings), {place: $(".message", welcome)})) return;
  $("#task").focus();
  scrollTo(0, 0);
  if (!sitting.storage.isKept) complain(message, "Do not reload", "this browser will not store your place in the test");
}

function editDraft(change) {
  if (draftComplaint?.isConnected) say(message);
  sitting.update(({drafts, state}) => state.task && change(drafts[state.task].steps));
}

async function confirmDrawing() {
  const {state: {task}, confirmed, drafts} = sitting.record, {strokes} = replay(drafts[task].steps);
  if (!confirmed[task]) {
    const isBlank = !strokes.some(([, points]) => points.some(point => String(point) !== String(points[0])));
    if (isBlank || strokes.flatMap(([, points]) => points).length > study.most_points) {
      complain(message, "Not confirmed", isBlank ? "draw on the canvas first" : "the drawing has too many strokes; undo some");
      draftComplaint = message.firstChild;
      return;
    }
    sitting.confirm(task, strokes);
  }
  say(message, "Saving…");
  const advice = "Your drawing is kept in this browser; press Confirm to send it again.";
  if (!await attempt("Not saved", () => sitting.synchronize(), {advice})) return;
  const {state} = sitting.record;
  say(message, !state.gives_feedback ? "Saved." : state.withholds_feedback ? "Saved. The scores come at the end." : "Saved. Reading it…");
  results.awaited = {task, notice: message.firstChild};
  showResults();
}

async function skip() {
  const {state: {task}, confirmed} = sitting.record;
  if (confirmed[task]) return confirmDrawing(); // it is final, so there is nothing to skip
  if (!await attempt("Not skipped", () => sitting.skip(task))) return;
  say(message, sitting.record.state.task === task ? "This is the only one left. To leave it out, end the test." : "Skipped. It comes back at the end.");
}

function render() {
  const {state, tool, drafts, confirmed} = sitting.record ?? {};
  $("#sitting").hidden = !state;
  welcome.hidden = Boolean(state);
  if (!state) return;
  if (results.participant !== state.participant || state.withholds_feedback || !state.gives_feedback) {
    results = {participant: state.participant, verdicts: [], asked: 0};
  }
  const {task, done} = state, words = task ? `Draw ${study.tasks[task]}` : "The test is over. Thank you!";
  if ($("#task").textContent !== words) say($("#task"), words); // a screen reader speaks each change
  say($("#place"), task && `${done.length + 1}/${Object.keys(study.tasks).length}`);
  say($("#participant"), state.participant);
  say($("#pad-hint"), HINTS[tool]);
  for (const button of $("#tools").children) button.ariaPressed = button.value === tool;
  $("#easel").classList.toggle("over", !task);
  $("#end").hidden = !task;
  $("#download-drawings").hidden = !done.length || state.withholds_feedback;
  pad.show(tool, drafts[task]?.steps ?? [], confirmed[task]?.strokes ?? []);
  if (!results.verdicts.length) showResults();
  if (state.gives_feedback && !state.withholds_feedback && results.asked < done.length) fetchResults(done.length);
}

async function fetchResults(drawings) {
  const mine = Object.assign(results, {asked: drawings}), start = mine.verdicts.length;
  try {
    const found = await sitting.results(start);
    if (!found || start + found.verdicts.length < mine.verdicts.length) return;
    Object.assign(mine, {zsi: found.zsi, verdicts: [...mine.verdicts.slice(0, start), ...found.verdicts]});
    showResults();
  } catch (error) {
    complain(message, "Saved, but not read", error, "The score comes with the next one.");
  }
}

/** List the verdicts. The one that is awaited also goes under the pad, unless something else has been said there since. */
function showResults() {
  const {zsi, verdicts, awaited} = results, saved = sitting.record?.state?.done.length ?? 0;
  const score = verdicts.length && `Your ZSI is ${zsi.toFixed(1)}, over ${verdicts.length} of ${Object.keys(study.tasks).length} drawings`;
  say($("#scores"), score || `${counted(saved, "drawing")} saved`);
  say($("#verdicts"), ...verdicts.map(card).reverse());
  const latest = awaited?.notice.isConnected && verdicts.find(each => each.task === awaited.task);
  if (latest) say(message, card(latest));
}

function card(verdict) {
  const {task, score, reason, words, overlay} = verdict;
  return element("div", {className: "verdict"}, element("img", {src: overlay, alt: `Your drawing, read as ${words}`}), element(
    "div", {},
    element("strong", {className: score === 100 ? "good" : ""}, `Scored ${score.toFixed(0)}: ${reason || "exactly right"}`),
    note(`Asked: ${study.tasks[task]}`),
    words !== reason && note(`Read: ${words}`),
    ...readingNotes(verdict),
  ));
}

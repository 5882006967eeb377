// This screen uploads a model's outputs, follows the run, and shows its report and its review.
// The server owns each run with its verdicts, and the address names the run that is shown.

import {checkSizes, onChosen, upload} from "./files.js";
import {$, addressOf, call, complain, counted, download, element, pause, request, say, stored, turns} from "./page.js";
import {ReviewPanel} from "./review.js";

const POLL_MS = 400, RETRY_MS = 2000;
const form = $("#score-form"), {world, world_file: worldFile, naming} = form.elements, message = $("#score-message");
const chosen = {outputs: [], prompts: []}, turn = turns();
// The browser remembers its runs' titles by key, so that closing a tab loses none. It also remembers each verdict that
// was given in it, by the image's digest. They are sent with a new upload, and are never applied to a run again.
const runs = stored("infinite-world-runs"), verdicts = stored("infinite-world-verdicts");
let limits, review, shown = {};

export async function start() {
  const [worlds] = await Promise.all([call("worlds"), call("runs/limits").then(found => { limits = found; })]);
  world.lastElementChild.before(...worlds.map(each => new Option(each.name)));
  say($("#limits"), `The limits are ${limits.file_mb} MB a file, ${limits.total_mb.toLocaleString("en")} MB unpacked and `
    + `${counted(limits.files, "file")}. Uploads are deleted once scored; the server keeps the report for ${limits.hours} hours.`);
  for (const box in chosen) onChosen($(`#${box} input`), files => choose(box, files));
  world.onchange = () => {
    $("#world-file").hidden = worldFile.disabled = world.value !== "file";
    putAway();
  };
  naming.onchange = worldFile.onchange = putAway;
  form.onsubmit = event => { event.preventDefault(); score(); };
  $("#progress button").onclick = discard;
  $("#delete-report").onclick = () => confirm("Delete this report from the server?") && discard();
  for (const view of ["report", "review"]) $(`#show-${view}`).onclick = () => { location.hash = addressOf("score", {...shown, view}); };
  $("#download-report").onclick = () => request(`runs/${shown.run}/report.zip`)
    .then(response => download(response, "report.zip").then(() => say(message)), error => complain(message, "Not downloaded", error));
  addEventListener("storage", listRuns);
  await Promise.all(Object.keys(runs.get() ?? {}).map(run => call(`runs/${run}`).catch(error => error.status === 400 && forget(run))));
  const latest = Object.keys(runs.get() ?? {}).at(-1);
  if (latest && location.hash === "#score") location.replace(addressOf("score", {run: latest}));
}

export async function show({run, view = "report"}) {
  const isNew = run !== shown.run;
  shown = {run, view};
  listRuns();
  if (!isNew) return run && !$("#result").hidden && showView();
  const signal = clear();
  if (run) say(message), await attempt(() => follow(run, signal), signal);
}

/** Files that miss the boxes are sorted by name: a table is the prompts if it is named so, or if the outputs are known. */
export function takeFiles(files, target) {
  const box = target.closest?.("#outputs, #prompts");
  if (box) return choose(box.id, files);
  const tables = files.filter(each => isTable(each) && !each.name.includes("/") && !/^metadata\./i.test(each.name));
  const isNamed = pattern => tables.find(({name}) => pattern.test(name));
  const isBeside = tables.length === 1 && (files.length > 1 || chosen.outputs.length) && !isNamed(/repl|answer|output|respon/i);
  const prompts = isNamed(/prompt|question/i) ?? (isBeside && tables[0]), outputs = files.filter(each => each !== prompts);
  if (prompts) choose("prompts", [prompts]);
  if (outputs.length) choose("outputs", outputs);
}

const forget = run => runs.set({...runs.get(), [run]: undefined});
const isTable = ({name}) => limits.prompt_suffixes.some(suffix => name.toLowerCase().endsWith(suffix));
const nameOf = files => files.length === 1 ? files[0].name : `${counted(files.length, "file")} (${files[0].name}, …)`;

function choose(box, files) {
  putAway();
  chosen[box] = files;
  const remove = element("button", {type: "button", onclick: () => { choose(box, []); $(`#${box} input`).focus(); }}, "Remove");
  say($(`#${box} .chosen`), ...(files.length ? [element("span", {}, nameOf(files)), remove] : []));
  isUsable(box);
}

/** Check a box's files, and say beside it what is wrong with them. */
function isUsable(box) {
  const files = chosen[box], place = $(`#${box} .message`);
  try {
    checkSizes(files, limits);
    if (box === "prompts" && files.length > 1) throw new Error(`the prompts are one file, and ${files.length} came`);
    if (box === "prompts" && !files.every(isTable)) throw new Error(`${files[0].name} is not a table of prompts, which is a .jsonl or .csv file`);
  } catch (error) {
    complain(place, "Not taken", error);
    return false;
  }
  say(place);
  return true;
}

/** Take the result off the screen, and stop waiting for any. It returns the signal for the next one. */
function clear() {
  review?.close();
  $("#result").hidden = $("#progress").hidden = true;
  say($("#report"));
  return turn();
}

/** Leave the result, which stays among the earlier ones. It returns the signal for the next one. */
function putAway() {
  say(message);
  shown = {};
  if (location.hash.startsWith("#score")) location.hash = "#score";
  listRuns();
  return clear();
}

function discard() {
  if (shown.run) request(`runs/${shown.run}`, {method: "DELETE"}).catch(() => {}); // or else it expires
  forget(shown.run);
  putAway();
  $("#score-button").focus();
}

function listRuns() {
  const others = Object.entries(runs.get() ?? {}).filter(([run]) => run !== shown.run).reverse();
  say($("#earlier ul"), ...others.map(([run, title]) => element("li", {}, element("a", {href: addressOf("score", {run})}, title))));
  $("#earlier").hidden = !others.length;
}

async function attempt(work, signal) {
  try {
    await work();
  } catch (error) {
    if (signal.aborted) return;
    if (error.status === 400) forget(shown.run); // the run failed, or is gone
    clear();
    complain(message, "No result", error);
  }
}

function showProgress(words, done, total) {
  const isNew = $("#progress").hidden;
  $("#progress").hidden = false;
  if (isNew) $("#progress").scrollIntoView({block: "nearest"});
  say($("#progress p"), words);
  if (total) $("#progress progress").value = done / total;
  else $("#progress progress").removeAttribute("value");
}

function score() {
  if (!chosen.outputs.length) return complain($("#outputs .message"), "Nothing to score", "add the model's images, replies or answers first");
  if (!Object.keys(chosen).every(isUsable)) return;
  const signal = putAway(), body = new FormData(), ownWorld = world.value === "file" && worldFile.files[0];
  const title = [
    nameOf(chosen.outputs),
    chosen.prompts.length && `with ${nameOf(chosen.prompts)}`,
    world.value && `in the world ${ownWorld ? ownWorld.name : world.value}`,
    naming.value && `with file names read as “${naming.value}”`,
  ].filter(Boolean).join(", ");
  for (const box in chosen) for (const {name, file} of chosen[box]) body.append(box, file, name);
  body.append(ownWorld ? "world_file" : "world", ownWorld || world.value);
  body.append("naming", naming.value);
  body.append("title", title);
  body.append("verdicts", new Blob([JSON.stringify(Object.values(verdicts.get() ?? {}))]));
  showProgress("Uploading…");
  attempt(async () => {
    const {key} = await upload("runs", body, (done, total) => showProgress("Uploading…", done, total), signal);
    runs.set({...runs.get(), [key]: `${title} (${new Date().toLocaleString([], {dateStyle: "medium", timeStyle: "short"})})`});
    if ($("#score-screen").hidden) $("nav [data-screen=score]").hash = addressOf("score", {run: key});
    else location.replace(addressOf("score", {run: key}));
  }, signal);
}

async function follow(run, signal) {
  for (;;) {
    const state = await call(`runs/${encodeURIComponent(run)}`, {signal}).catch(error => {
      if (signal.aborted || error.status) throw error;
    });
    if (state?.kind) return showResult(run, state, signal);
    const [done, total] = state?.progress ?? [];
    const scored = total ? `Scored ${done.toLocaleString("en")} of ${counted(total, "file")}…` : "Scoring…";
    showProgress(!state ? "The server cannot be reached. Trying again…" : state.progress ? scored : "Waiting for another run to finish…", done, total);
    await pause(state ? POLL_MS : RETRY_MS);
    signal.throwIfAborted();
  }
}

async function showResult(run, {title, kind}, signal) {
  $("#views").hidden = true;
  if (kind === "images") {
    review = new ReviewPanel($("#review"), `runs/${run}/review`, (state, image) => {
      const judged = Object.keys(state.verdicts).length;
      say($("#show-review"), `Review ${counted(state.images.length, "image")}`);
      say($("#reviewed"), judged && `With ${counted(judged, "verdict")}, ZSI is ${state.reviewed.toFixed(1)}.`);
      if (image) verdicts.set({...verdicts.get(), [image]: state.verdicts[image] && {image, ...state.verdicts[image]}});
      $("#views").hidden = !state.images.length;
    });
    await review.open();
  }
  signal.throwIfAborted();
  say($("#result-title"), `Result for ${title}`);
  $("#progress").hidden = true;
  $("#result").hidden = false;
  await showView();
  if (shown.view === "report") $("#result").scrollIntoView();
}

async function showView() {
  const isReview = shown.view === "review" && !$("#views").hidden;
  $("#show-review").ariaPressed = $("#report").hidden = isReview;
  $("#show-report").ariaPressed = $("#review").hidden = !isReview;
  if (isReview) {
    review.focus();
    return $("#views").scrollIntoView();
  }
  // The page is fetched each time, since it holds the score after review.
  const {run} = shown, {page, kind} = await call(`runs/${run}/page`);
  if (run !== shown.run) return;
  if (kind === "answers") $("#report").innerHTML = page; // the server has escaped the users' text in it
  else await showInFrame($("#report"), page);
}

/** Show a page in a frame that is always as tall as it is, so that only the screen scrolls. It may run no script. */
function showInFrame(place, page) {
  const frame = element("iframe", {title: "Report", sandbox: "allow-same-origin", srcdoc: page});
  say(place, frame);
  return new Promise(resolve => {
    frame.onload = () => {
      const {body, documentElement: root} = frame.contentDocument;
      body.style.paddingInline = 0;
      root.style.overflowY = "hidden";
      const fit = () => { frame.style.height = `${root.offsetHeight + 1}px`; };
      new ResizeObserver(fit).observe(body);
      // A file that is dropped on the frame is dropped on the screen.
      for (const type of ["dragover", "drop"]) {
        root.addEventListener(type, event => dispatchEvent(new DragEvent(type, event)) || event.preventDefault());
      }
      resolve(fit());
    };
  });
}

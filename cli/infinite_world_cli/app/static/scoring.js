// This screen uploads a model's outputs, follows the run, and shows its report and its review.

import {checkSize, onFiles} from "./files.js";
import {$, call, complain, counted, download, element, refusal, request, say, stored, turns, unreachable} from "./page.js";
import {ReviewPanel} from "./review.js";

const POLL_MS = 400, RETRY_MS = 2000;
const form = $("#score-form"), {world, world_file: worldFile, naming} = form.elements, message = $("#score-message");
const chosen = {outputs: [], prompts: []}, refused = {}, turn = turns();
// The tab remembers its run, so that a reload keeps the result. It also remembers every verdict, by the digest of its
// image, so that scoring the same images again loses none.
const lastRun = stored("sessionStorage", "infinite-world-run"), verdicts = stored("sessionStorage", "infinite-world-verdicts");
let limits, review, run = lastRun.get();

export async function startScoring() {
  const [worlds] = await Promise.all([call("worlds"), call("runs/limits").then(found => { limits = found; })]);
  world.lastElementChild.before(...worlds.map(each => new Option(each.name)));
  say($("#limits"), `The limits are ${limits.file_mb} MB a file, ${limits.total_mb.toLocaleString("en")} MB unpacked and `
    + `${counted(limits.files, "file")}. Uploads are deleted once scored; the server keeps the report for ${limits.hours} hours.`);
  for (const box in chosen) onFiles($(`#${box} .drop`), files => choose(box, files));
  world.onchange = () => {
    $("#world-file").hidden = worldFile.disabled = world.value !== "file";
    forget();
  };
  naming.onchange = worldFile.onchange = $("#progress button").onclick = forget;
  form.onsubmit = event => { event.preventDefault(); attempt(upload, forget()); };
  $("#show-report").onclick = () => showView("report");
  $("#show-review").onclick = () => showView("review");
  $("#download-report").onclick = () => request(`runs/${run.key}/report.zip`)
    .then(response => download(response, "report.zip"), error => complain(message, "Not downloaded", error));
  if (run) attempt(follow, turn());
}

const nameOf = files => files.length === 1 ? files[0].name : `${counted(files.length, "file")} (${files[0].name}, …)`;

function choose(box, files) {
  forget();
  const place = $(`#${box} .message`);
  [chosen[box], refused[box]] = [[], null];
  try {
    check(box, files);
    chosen[box] = files;
    say(place);
  } catch (error) {
    complain(place, "Not taken", refused[box] = error);
  }
  const remove = element("button", {type: "button", onclick: () => choose(box, [])}, "Remove");
  say($(`#${box} .chosen`), ...(files.length ? [element("span", {}, nameOf(files)), remove] : []));
}

function check(box, files) {
  for (const each of files) checkSize(each, limits);
  if (files.length > limits.files) throw new Error(`${counted(files.length, "file")} are more than the limit of ${limits.files.toLocaleString("en")}`);
  if (files.reduce((sum, {file}) => sum + file.size, 0) > limits.total_mb * 2 ** 20) {
    throw new Error(`the files hold more than the limit of ${limits.total_mb.toLocaleString("en")} MB`);
  }
  if (box !== "prompts" || !files.length) return;
  if (files.length > 1) throw new Error(`the prompts are one file, and ${files.length} came`);
  if (!limits.prompt_suffixes.some(suffix => files[0].name.toLowerCase().endsWith(suffix))) {
    throw new Error(`${files[0].name} is not a table of prompts, which is a .jsonl or .csv file`);
  }
}

/** Stop any run and take its result away, since the inputs have changed. It returns the signal for the next run. */
function forget() {
  if (run) request(`runs/${run.key}`, {method: "DELETE"}).catch(() => {}); // or else it expires
  lastRun.set(run = null);
  review?.close();
  $("#result").hidden = $("#progress").hidden = true;
  for (const place of [message, $("#report"), $("#reviewed")]) say(place);
  return turn();
}

async function attempt(work, signal) {
  try {
    await work(signal);
  } catch (error) {
    if (signal.aborted) return;
    forget();
    complain(message, "Not scored", error);
    message.scrollIntoView({block: "nearest"});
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

async function upload(signal) {
  if (refused.outputs || refused.prompts) throw refused.outputs || refused.prompts;
  const body = new FormData(), ownWorld = world.value === "file" && worldFile.files[0];
  for (const box in chosen) for (const {name, file} of chosen[box]) body.append(box, file, name);
  body.append(ownWorld ? "world_file" : "world", ownWorld || world.value);
  body.append("naming", naming.value);
  showProgress("Uploading…");
  const {key} = await post("app/runs", body, signal);
  const title = [
    `Result for ${nameOf(chosen.outputs)}`,
    chosen.prompts.length && `with ${nameOf(chosen.prompts)}`,
    world.value && `in the world ${ownWorld ? ownWorld.name : world.value}`,
    naming.value && `with file names read as “${naming.value}”`,
  ];
  lastRun.set(run = {key, title: title.filter(Boolean).join(", ")});
  await follow(signal);
}

/** Send a form with XMLHttpRequest, since `fetch` does not tell an upload's progress. */
function post(url, body, signal) {
  return new Promise((resolve, reject) => {
    const sending = Object.assign(new XMLHttpRequest(), {responseType: "json"});
    sending.upload.onprogress = ({loaded, total}) => showProgress("Uploading…", loaded, total);
    sending.onload = () => sending.status === 200 ? resolve(sending.response) : reject(refusal(sending.status, sending.response));
    sending.onerror = sending.onabort = () => reject(new Error(`${unreachable().message}, or a file has changed since it was chosen`));
    signal.onabort = () => sending.abort();
    sending.open("POST", url);
    sending.send(body);
  });
}

async function follow(signal) {
  for (;;) {
    const state = await call(`runs/${run.key}`, {signal}).catch(error => {
      if (signal.aborted || !error.isUnreachable) throw error;
    });
    if (state?.error) throw new Error(state.error);
    if (state?.page) return showResult(state, signal);
    const [done, total] = state?.progress ?? [];
    const scored = total ? `Scored ${done.toLocaleString("en")} of ${counted(total, "file")}…` : "Scoring…";
    showProgress(!state ? "The server cannot be reached. Trying again…" : state.progress ? scored : "Waiting for another run to finish…", done, total);
    await new Promise(resolve => setTimeout(resolve, state ? POLL_MS : RETRY_MS));
    signal.throwIfAborted();
  }
}

async function showResult({page, kind}, signal) {
  $("#progress").hidden = $("#views").hidden = true;
  $("#result").hidden = false;
  say($("#result-title"), run.title);
  showView("report");
  const reveal = () => $("#result").scrollIntoView();
  if (kind === "answers") {
    $("#report").innerHTML = page; // the server has escaped the users' text in it
    return reveal();
  }
  say($("#report"), frameOf(page, reveal));
  review = new ReviewPanel($("#review"), `runs/${run.key}/review`, (state, image) => {
    const judged = Object.keys(state.verdicts).length;
    say($("#show-review"), `Review ${counted(state.images.length, "image")}`);
    say($("#reviewed"), judged ? `With ${counted(judged, "verdict")}, ZSI is ${state.reviewed.toFixed(1)}; the report shows the first score.` : "");
    if (image) verdicts.set({...verdicts.get(), [image]: state.verdicts[image]});
    $("#views").hidden = !state.images.length;
  });
  await review.open(verdicts.get() ?? {}).catch(error => signal.aborted || complain(message, "The review did not load", error));
}

/** Return a frame that is always as tall as the report, so that only the page scrolls. It may run no script. */
function frameOf(page, onShown) {
  const frame = element("iframe", {title: "Report", sandbox: "allow-same-origin", srcdoc: page});
  frame.onload = () => {
    const {body, documentElement: root} = frame.contentDocument;
    body.style.paddingInline = 0;
    root.style.overflowY = "hidden";
    const fit = () => { frame.style.height = `${root.offsetHeight + 1}px`; };
    new ResizeObserver(fit).observe(body);
    fit();
    onShown();
  };
  return frame;
}

function showView(shown) {
  for (const view of ["report", "review"]) {
    $(`#${view}`).hidden = view !== shown;
    $(`#show-${view}`).ariaPressed = view === shown;
  }
  if (shown === "review") {
    $("#show-review").blur(); // so that Enter saves a verdict
    $("#views").scrollIntoView();
  }
}

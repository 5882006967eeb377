// This screen shows bench results: a leaderboard for each task, one result's curves, and the attempts behind a point.
// The address holds the keys of the `uploads`, and the chosen `run`, `track`, `rung` and `enlarged` attempt.

import {curveOf} from "./curves.js";
import {enlarge} from "./enlarging.js";
import {checkSizes, onChosen, upload} from "./files.js";
import {$, addressOf, call, complain, element, note, routeOf, say, turns} from "./page.js";
import {bandOf} from "./problems.js";

const message = $("#bench-message"), overlay = $("#bench-overlay"), turn = turns(), uploadTurn = turns();
let limits, suite, boards, attempts, shown = {};

const uploadKeys = () => shown.uploads?.split(",") ?? [];
const addressWith = changes => addressOf("bench", {...shown, ...changes});

export async function start() {
  [limits, suite] = await Promise.all([call("runs/limits"), call("suite")]);
  for (const input of document.querySelectorAll("#bench-files input")) onChosen(input, takeFiles);
  overlay.onchange = () => { for (const image of document.querySelectorAll("img[data-route]")) loadPicture(image); };
}

export async function takeFiles(files) {
  const signal = uploadTurn(), body = new FormData();
  try {
    checkSizes(files, limits);
    for (const {name, file} of files) body.append("files", file, name);
    const keys = await upload("bench", body, (done, total) => say(message, `Uploading… ${Math.round(100 * done / total)}%`), signal);
    location.hash = addressOf("bench", {uploads: [...uploadKeys(), ...keys].join(), run: keys[0]});
  } catch (error) {
    if (!signal.aborted) complain(message, "Not opened", error);
  }
}

export async function show({uploads, run, track, rung, enlarged}) {
  const signal = turn(), before = shown;
  shown = {uploads, run, track, rung};
  try {
    if (!boards || uploads !== before.uploads) await loadBoards(signal);
    const board = boards.find(({rows}) => rows.some(({key}) => key === run)) ?? boards[0];
    const row = board?.rows.find(({key}) => key === run) ?? board?.rows[0];
    shown.run = row?.key;
    if (!attempts || JSON.stringify(before) !== JSON.stringify(shown)) {
      const focused = document.activeElement.closest("#boards a, #curves a")?.ariaLabel;
      say($("#boards"), ...boards.map(table));
      showCurves(board, row);
      [...document.querySelectorAll("#boards a, #curves a")].find(link => focused && link.ariaLabel === focused)?.focus();
      await showAttempts(row, signal);
    }
    const attempt = attempts?.find(({number}) => String(number) === enlarged);
    if (attempt) enlargeAttempt(board.task, row, attempt);
  } catch (error) {
    if (!signal.aborted) complain(boards ? $("#attempts-message") : message, "Not shown", error);
  }
}

async function loadBoards(signal) {
  boards = attempts = null;
  const found = await call("bench", {query: uploadKeys().map(key => ["upload", key]), signal}), causes = Object.values(found.failures);
  boards = found.boards;
  $("#bench-screen").classList.toggle("opened", boards.length > 0);
  say(message);
  if (causes.length) complain(message, "Left out", [...new Set(causes)].join("; "));
  shown.uploads = uploadKeys().filter(key => !found.failures[key]).join() || undefined;
}

function table({task, header, rows, legend, warnings}) {
  const line = ({key, name, cells: [[title], ...cells]}) => {
    const link = element("a", {href: addressWith({run: key}), ariaLabel: `${name}, ${task}`}, title);
    const others = uploadKeys().filter(each => each !== key), isUpload = others.length < uploadKeys().length;
    const remove = isUpload && element("a", {href: addressOf("bench", {uploads: others.join()}), className: "note", ariaLabel: `Close ${name}`}, "Close");
    return element(
      "tr", {ariaCurrent: key === shown.run}, element("th", {}, link),
      ...cells.map(([text, leads]) => element("td", {}, element(leads ? "strong" : "span", {}, text.replace(" (", "\n(")))),
      element("td", {}, remove),
    );
  };
  const head = element("tr", {}, ...header.map(text => element("th", {}, text)), element("td"));
  return element(
    "div", {className: "stack"}, element("h2", {}, `Leaderboard for ${task}`),
    element("div", {className: "scrolls"}, element("table", {}, head, ...rows.map(line))),
    note(legend), ...warnings.map(text => element("p", {className: "note warn"}, text)),
  );
}

function showCurves(board, row) {
  $("#bench-run").hidden = !row;
  if (!row) return;
  say($("#bench-run h2"), `Pass rates of ${row.name}`);
  say($("#bench-notes"), ...row.notes.map(text => note(text)));
  say($("#curves"), ...Object.entries(row.tracks).map(([track, own]) => {
    const others = board.rows.filter(each => each !== row && each.tracks[track]).map(each => [each.name, each.tracks[track].fitted]);
    const links = own.rungs.map(({band, asked, passed}, rung) => ({
      href: addressWith({track, rung}),
      label: `${track}, ${bandOf(band)}: ${passed} of ${asked} passed`,
      isChosen: track === shown.track && String(rung) === shown.rung,
    }));
    const caption = element("figcaption", {}, element("strong", {}, `${track}: ${own.ceiling}`), note(suite.tasks[board.task]?.[track]?.summary));
    return element("figure", {}, curveOf(own, links, others), caption);
  }));
}

async function showAttempts(row, signal) {
  const {track, rung} = shown, point = row?.tracks[track]?.rungs[rung];
  attempts = null;
  $("#bench-attempts").hidden = !point;
  say($("#attempts"));
  say($("#attempts-message"));
  if (!point) return;
  say($("#bench-attempts h2"), `${row.name} on ${track}, ${bandOf(point.band)}: ${point.passed} of ${point.asked} passed`);
  attempts = await call(`bench/${row.key}/${track}/${rung}`, {signal});
  say($("#attempts"), ...attempts.map(attempt => {
    const link = element("a", {href: addressWith({enlarged: attempt.number}), ariaLabel: `Enlarge attempt ${attempt.number + 1}`}, pictureOf(attempt, 384));
    return element("figure", {}, link, element("figcaption", {}, verdictOf(attempt)));
  }));
  $("#bench-attempts").scrollIntoView();
  $("#bench-attempts").focus({preventScroll: true});
}

function verdictOf({level, outcome, reason}) {
  return element("div", {}, element("strong", {className: outcome === "passed" ? "good" : "bad"}, `n = ${level}: ${outcome}`), reason && note(reason));
}

function pictureOf({number}, side) {
  const image = element("img", {alt: "The attempt's picture"});
  image.onerror = () => image.replaceWith(element("span", {className: "note blank"}, "No picture"));
  Object.assign(image.dataset, {route: `bench/${shown.run}/${shown.track}/${shown.rung}/${number}`, side});
  return loadPicture(image);
}

function loadPicture(image) {
  return Object.assign(image, {src: routeOf(image.dataset.route, {side: image.dataset.side, overlay: overlay.checked})});
}

function enlargeAttempt(task, {name, seed}, attempt) {
  const {number, prompt, reply} = attempt, {track, rung} = shown;
  const toggle = element("input", {type: "checkbox", checked: overlay.checked, onchange: () => overlay.click()});
  enlarge(
    `${name} on ${track}`, pictureOf(attempt, 1024), verdictOf(attempt), element("label", {className: "check"}, toggle, "Overlay"),
    note(prompt), reply !== null && element("details", {}, element("summary", {}, "The reply, without its reasoning"), element("pre", {}, reply)),
    element("a", {href: addressOf("try", {task, track, rung, number, seed})}, "Try this problem"),
  );
}

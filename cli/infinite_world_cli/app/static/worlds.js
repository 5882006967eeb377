// This screen shows a world's classes and rows, and gives its prompts. The controls change only the address.

import {enlarge} from "./enlarging.js";
import {$, addressOf, bindToAddress, call, complain, counted, download, element, note, offer, request, say, spaced, turns} from "./page.js";

const form = $("#browse"), {config, split, seed, row} = form.elements;
const classesTurn = turns(), rowsTurn = turns(), enlargedTurn = turns();
let worlds, shown = {};

export async function start() {
  worlds = Object.fromEntries((await call("worlds")).map(each => [each.name, each]));
  bindToAddress(form, "worlds");
  $("#more-rows").onclick = showMoreRows;
  $("#prompts-form").onsubmit = downloadPrompts;
  $("#prompts-form").oninput = () => say($("#prompts-form .message"));
}

export function show({enlarged, ...asked}) {
  offer(config, Object.values(worlds).map(({name}) => name), asked.config);
  offer(split, Object.keys(worlds[config.value].splits), asked.split);
  [seed.value, row.value] = [asked.seed ?? 0, asked.row ?? 0];
  const before = shown, isUnknown = asked.config && asked.config !== config.value;
  shown = Object.fromEntries(new FormData(form));
  say($("#worlds-message"));
  if (isUnknown) complain($("#worlds-message"), "Not found", `there is no config ${asked.config}, so this is ${config.value}`);
  if (before.config !== shown.config) showClasses();
  if (JSON.stringify(before) !== JSON.stringify(shown)) {
    const {size, splits} = worlds[shown.config];
    say($("#rows-title"), `${shown.split} `, element("span", {className: "note"}, `${counted(splits[shown.split], "row")} in a build, ${size} × ${size} pixels`));
    say($("#rows"));
    // On a small screen the rows lie far below the field that asks for them.
    showMoreRows().then(isShown => isShown && shown.row !== (before.row ?? "0") && $("#rows").firstChild?.scrollIntoView({block: "nearest"}));
  }
  enlargeRow(enlarged);
}

async function showClasses() {
  const signal = classesTurn();
  say($("#purpose"), worlds[shown.config].purpose);
  say($("#classes"));
  try {
    const figures = Object.entries(await call(`worlds/${shown.config}/classes`, {signal}));
    const legend = note(element("span", {className: "count held"}, "◆"), " is held out: only zero_shot has it.");
    say($("#classes"), ...figures.flatMap(([figure, counts]) => figureClasses(figure, Object.entries(counts))), legend);
  } catch (error) {
    if (!signal.aborted) complain($("#worlds-message"), "No classes", error);
  }
}

/** Return a figure's name and its counts. A count that is held out in only some colours names them. */
function figureClasses(figure, counts) {
  const chips = counts.map(([count, {seen, held_out: held}]) => {
    if (!held.length) return element("span", {className: "count"}, count);
    if (!seen.length) return element("span", {className: "count held", title: "held out"}, `◆${count}`);
    return element("span", {className: "count held partly", title: "held out in these colours"}, `${count} ◆${held.join(", ")}`);
  });
  return [note(spaced(figure)), element("div", {className: "chips"}, ...chips)];
}

const fetchRows = (start, count, signal) => call(`worlds/${shown.config}/rows`, {query: {split: shown.split, seed: shown.seed, start, count}, signal});

/** Add the next rows, and resolve to true if they came. */
async function showMoreRows() {
  const signal = rowsTurn(), message = $("#rows-message"), wrong = [seed, row].find(input => !/^\d{1,12}$/.test(input.value));
  $("#more-rows").hidden = Boolean(wrong);
  say(message, !wrong && "Drawing the rows…");
  if (wrong) return complain($("#worlds-message"), "No rows", `the ${wrong.name} must be a whole number from 0, of at most 12 digits`);
  try {
    $("#rows").append(...(await fetchRows(Number(shown.row) + $("#rows").children.length, 12, signal)).map(tile));
    say(message);
    return true;
  } catch (error) {
    if (!signal.aborted) complain(message, "No rows", error, "More rows tries again.");
  }
}

const questionOf = ({question, answer}) => question && note(`${question} `, element("strong", {}, answer));

function tile(found) {
  const {index, id, image, captions: [caption]} = found;
  const link = element("a", {href: addressOf("worlds", {...shown, enlarged: index}), title: "Enlarge"}, element("img", {src: image, alt: `Enlarge ${id}`}));
  return element("figure", {}, link, element("figcaption", {}, caption, questionOf(found), note(id)));
}

async function enlargeRow(index) {
  const signal = enlargedTurn();
  if (index === undefined) return;
  try {
    const [found] = await fetchRows(index, 1, signal);
    const picture = element("img", {className: "pixels", src: found.image, alt: found.captions[0]});
    enlarge(`${shown.config}, ${found.id}`, picture, element("ul", {}, ...found.captions.map(each => element("li", {}, each))), questionOf(found));
  } catch (error) {
    if (!signal.aborted) complain($("#rows-message"), "Not enlarged", error);
  }
}

async function downloadPrompts(event) {
  event.preventDefault();
  const {splits, per_class: perClass} = event.target.elements, message = $(".message", event.target);
  const names = splits.value === "shown" ? [shown.split] : Object.keys(worlds[shown.config].splits).filter(name => name !== "train");
  const query = [...names.map(name => ["split", name]), ["seed", shown.seed], ...(perClass.value ? [["per_class", perClass.value]] : [])];
  say(message);
  try {
    await download(await request(`worlds/${shown.config}/prompts`, {query}), `prompts-${shown.config}-${names.join("-")}-seed${shown.seed}.jsonl`);
  } catch (error) {
    complain(message, "No prompts", error);
  }
}

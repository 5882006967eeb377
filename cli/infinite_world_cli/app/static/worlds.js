// This screen shows a world's classes and rows, and gives its prompts.

import {$, call, complain, counted, download, element, request, say, spaced, turns} from "./page.js";

const form = $("#browse"), {world, split, seed} = form.elements, message = $("#worlds-message");
const classesTurn = turns(), rowsTurn = turns();
let worlds;

export async function startWorlds() {
  worlds = Object.fromEntries((await call("worlds")).map(each => [each.name, each]));
  world.replaceChildren(...Object.keys(worlds).map(name => new Option(name)));
  form.onsubmit = event => event.preventDefault();
  world.onchange = showWorld;
  split.onchange = seed.oninput = () => showRows(0);
  $("#more-rows").onclick = () => showRows($("#rows").children.length);
  $("#prompts-form").onsubmit = downloadPrompts;
  showWorld();
}

async function showWorld() {
  const signal = classesTurn(), names = Object.keys(worlds[world.value].splits), before = split.value;
  split.replaceChildren(...names.map(name => new Option(name, name, false, name === before)));
  showRows(0);
  say($("#classes"));
  try {
    const figures = Object.entries(await call(`worlds/${world.value}/classes`, {signal}));
    const legend = element("p", {className: "note"}, element("span", {className: "count held"}, "◆"), " is held out: only zero_shot has it.");
    say($("#classes"), ...figures.flatMap(([figure, counts]) => figureClasses(figure, Object.entries(counts))), legend);
  } catch (error) {
    if (!signal.aborted) complain(message, "No classes", error);
  }
}

/** Return a figure's name and its counts. A count that is held out in only some colours names them. */
function figureClasses(figure, counts) {
  const chips = counts.map(([count, {seen, held_out: held}]) => {
    if (!held.length) return element("span", {className: "count"}, count);
    if (!seen.length) return element("span", {className: "count held", title: "held out"}, `◆${count}`);
    return element("span", {className: "count held partly", title: "held out in these colours"}, `${count} ◆${held.join(", ")}`);
  });
  return [element("p", {className: "note"}, spaced(figure)), element("div", {className: "chips"}, ...chips)];
}

async function showRows(start) {
  const signal = rowsTurn(), {size, splits} = worlds[world.value];
  if (!start) say($("#rows"));
  $("#more-rows").hidden = true;
  say($("#rows-title"), `${split.value} `, element("span", {className: "note"}, `${counted(splits[split.value], "row")} in a build, ${size} × ${size} pixels`));
  if (!seed.checkValidity()) return complain(message, "No rows", new Error("the seed must be a whole number, from 0"));
  say(message);
  try {
    const rows = await call(`worlds/${world.value}/rows`, {query: {split: split.value, seed: seed.value, start}, signal});
    $("#rows").append(...rows.map(tile));
    $("#more-rows").hidden = false;
  } catch (error) {
    if (!signal.aborted) complain(message, "No rows", error);
  }
}

function tile({id, image, captions: [caption, ...others], question, answer}) {
  const more = element("details", {className: "note"}, element("summary", {}, id), element("ul", {}, ...others.map(each => element("li", {}, each))));
  const asked = question && element("p", {className: "note"}, `${question} `, element("strong", {}, answer));
  return element("figure", {}, element("img", {src: image, alt: caption}), element("figcaption", {}, caption, asked, more));
}

async function downloadPrompts(event) {
  event.preventDefault();
  const {splits, per_class: perClass} = event.target.elements;
  const names = splits.value === "shown" ? [split.value] : Object.keys(worlds[world.value].splits).filter(name => name !== "train");
  const query = [...names.map(name => ["split", name]), ["seed", seed.value], ...(perClass.value ? [["per_class", perClass.value]] : [])];
  const name = `prompts-${world.value}-${names.join("-")}-seed${seed.value}.jsonl`;
  try {
    await download(await request(`worlds/${world.value}/prompts`, {query}), name);
  } catch (error) {
    complain(message, "No prompts", error);
  }
}

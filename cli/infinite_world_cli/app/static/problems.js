// This part of the first screen chooses a problem of the benchmark, and shows its prompt. The address names the problem.

import {$, bindToAddress, call, complain, offer, say, turns} from "./page.js";

const form = $("#problem-form"), {task, track, rung, number, seed} = form.elements, turn = turns();
let suite;

export const bandOf = ([low, high]) => `${low} to ${high}`;

bindToAddress(form, "try");
$("#copy-prompt").onclick = () => {
  getSelection().selectAllChildren($("#prompt"));
  document.execCommand("copy"); // the clipboard's own interface needs HTTPS
};

/** Show the problem that is asked for. It resolves to the `query` that names it and its `solution`, or to nothing. */
export async function showProblem(asked) {
  const signal = turn(), message = $("#problem-message");
  $("#problem").hidden = true;
  say(message);
  try {
    suite ??= await call("suite", {signal});
    offer(task, Object.keys(suite.tasks), asked.task);
    offer(track, Object.keys(suite.tasks[task.value]), asked.track);
    const {bands} = suite.tasks[task.value][track.value];
    offer(rung, bands.map((band, place) => [place, bandOf(band)]), Math.min(asked.rung, bands.length - 1));
    offer(number, Array.from({length: suite.per_rung}, (_, place) => [place, place + 1]), asked.number);
    seed.value = asked.seed ?? 0;
    if (!/^-?\d{1,30}$/.test(seed.value)) throw new Error("the seed must be a whole number");
    const query = Object.fromEntries(new FormData(form)), {prompt, image, solution} = await call("suite/problem", {query, signal});
    say($("#prompt"), prompt);
    $("#problem-picture").hidden = !image;
    if (image) $("#problem-picture").href = $("#problem-picture img").src = image;
    $("#problem").hidden = false;
    return {query, solution};
  } catch (error) {
    if (!signal.aborted) complain(message, "No problem", error);
  }
}

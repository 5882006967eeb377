// This browser has one record of its sitting in each study. All tabs share it, and hold no copy of their own.
//
// A drawing is final once it is in the record, and the server is given whichever it lacks. So nothing confirmed is lost
// when a request or its reply is, or even when a restart wipes the server's disk, as it does in a Space.
//
// The record holds the `secret` and the `settings`; the `confirmed` drawings and the `drafts`, by task; the `tool`;
// whether the test `isEnded`; and the `state` that the server last gave, which names the task to draw.

import {call, request, stored} from "./page.js";

const TIMEOUT_MS = 30_000, PREFIX = "infinite-world-sitting";

export class Sitting {
  /** `onChange` is called whenever this tab or another changes the record. */
  constructor(study, onChange) {
    Object.assign(this, {study, onChange, storage: stored(`${PREFIX}:${study.id}`)});
    addEventListener("storage", ({key}) => key === this.storage.key && onChange());
  }

  get record() { return this.storage.get(); }

  update(change) {
    const {record} = this;
    if (!record) return; // another tab has passed the browser on
    change(record);
    this.storage.set(record);
    this.onChange();
  }

  begin(settings) {
    const secret = [...crypto.getRandomValues(new Uint8Array(16))].map(byte => byte.toString(16).padStart(2, "0")).join("");
    if (!this.record?.state) this.storage.set({format: 2, secret, settings, confirmed: {}, drafts: {}, tool: "freehand"});
    return this.synchronize();
  }

  /** Take over a record that is filed under another study or none, if this study holds its zip. */
  async adopt() {
    for (const storage of storedKeys().filter(key => key.startsWith(PREFIX)).map(stored)) {
      const record = storage.get();
      if (!record || !await call("drawing/open", {method: "POST", headers: {"X-Secret": record.secret}}).catch(() => null)) continue;
      storage.set(null);
      return this.storage.set(migrated(record));
    }
  }

  options({secret, settings}, more = {}) {
    const headers = {"X-Secret": secret, "X-Study": this.study.id};
    return {method: "POST", headers, signal: AbortSignal.timeout(TIMEOUT_MS), ...more, query: {...settings, ...more.query}};
  }

  /** Give the server what it lacks, then call the route `last` if there is one, and keep the state that results. */
  async synchronize(last) {
    const {record} = this, send = (path, more) => call(`drawing/${path}`, this.options(record, more));
    let state = await send("open");
    for (const [task, json] of Object.entries(record.confirmed)) {
      if (state.task && !state.done.includes(task)) state = await send(`tasks/${task}`, {method: "PUT", json});
    }
    if (last || (record.isEnded && state.task)) state = await send(last ?? "end");
    if (this.record?.secret !== record.secret) return; // the reply is about the last participant
    this.update(now => {
      // What was drawn while a confirmed drawing was on its way is the start of the next.
      const before = now.state?.task, begun = now.confirmed[before] && now.drafts[before]?.steps;
      if (state.task && state.task !== before) {
        now.drafts[state.task] = {shownAt: new Date().toISOString(), steps: [], ...now.drafts[state.task]};
        now.drafts[state.task].steps.push(...begun || []);
        if (begun) delete now.drafts[before];
      }
      Object.assign(now, {state, isEnded: !state.task});
    });
  }

  confirm(task, strokes) {
    this.update(({confirmed, drafts}) => {
      confirmed[task] = {strokes, shown_at: drafts[task].shownAt, confirmed_at: new Date().toISOString()};
      drafts[task].steps = [];
    });
  }

  /** Put a task off. When it comes back, its draft is as it was left, and its clock starts again. */
  async skip(task) {
    await this.synchronize(`tasks/${task}/skip`);
    if (this.record.state.task !== task) this.update(({drafts}) => delete drafts[task]?.shownAt);
  }

  /** Make this browser forget the sitting, once the server is known to have all of it. */
  async leave() {
    await this.synchronize();
    this.storage.set(null);
    this.onChange();
  }

  /** Return the ZSI and the verdicts from number `start` on, or null if there are none or they are withheld. */
  results(start) {
    return call("drawing/results", this.options(this.record, {query: {start}, signal: null})); // a first reading may take long
  }

  async zip() {
    await this.synchronize();
    return request("drawing/zip", this.options(this.record));
  }
}

function storedKeys() {
  try { return Object.keys(localStorage); } catch { return []; }
}

/** Format 1 had one draft, as strokes, and kept the drawing that was being sent apart from the confirmed ones. */
function migrated(record) {
  if (record.format !== 1) return record;
  const {secret, settings, confirmed, pending, draft, isEnded, tool = "freehand"} = record;
  const steps = draft?.strokes.flatMap(([kind, points]) => kind === "corners" ? [["close"], ...points.map(point => ["corner", point])] : [[kind, points]]);
  if (pending) confirmed[pending.task] ??= pending.drawing;
  return {format: 2, secret, settings, confirmed, isEnded, tool, drafts: draft ? {[draft.task]: {shownAt: draft.shownAt, steps}} : {}};
}

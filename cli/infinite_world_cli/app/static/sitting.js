// A sitting is kept twice, on the server and in this browser, and the server is given whatever it lacks.
// So nothing confirmed is lost even where a restart wipes the server's disk, as it does in a Space.

import {call, request, stored} from "./page.js";

const TIMEOUT_MS = 30_000;
export const STORAGE_KEY = "infinite-world-sitting";
const storage = stored("localStorage", STORAGE_KEY);

export class Sitting {
  /**
   * The record holds the `secret` and `settings`; the `confirmed` drawings by task; the one that is being sent, as
   * `pending`; the `draft` on the pad; and whether the test `isEnded`. `state` is what the server last said.
   */
  constructor(record) {
    this.record = record;
  }

  static begin(settings) {
    const secret = [...crypto.getRandomValues(new Uint8Array(16))].map(byte => byte.toString(16).padStart(2, "0")).join("");
    return new Sitting({format: 1, secret, settings, confirmed: {}});
  }

  /** Return the sitting that this browser holds, if it holds one. */
  static resume() {
    const record = storage.get();
    return record && new Sitting(record);
  }

  /** Change the record and store it. `isKept` says whether the browser allowed that. */
  keep(changes = {}) {
    // Another window may have confirmed drawings since, or have passed the computer on to the next participant.
    const other = storage.get();
    if (this.isStored && other?.secret !== this.record.secret) return;
    if (this.isStored) this.record.confirmed = {...other.confirmed, ...this.record.confirmed};
    this.isKept = storage.set(Object.assign(this.record, changes));
    this.isStored ||= this.isKept;
  }

  /** Make this browser forget the sitting, once the server is known to have all of it. */
  async leave() {
    await this.synchronize();
    storage.set(null);
  }

  options(more = {}) {
    const query = {...this.record.settings, ...more.query};
    return {method: "POST", headers: {"X-Secret": this.record.secret}, signal: AbortSignal.timeout(TIMEOUT_MS), ...more, query};
  }

  async change(path, more) {
    return this.state = await call(`drawing/${path}`, this.options(more));
  }

  async synchronize() {
    await this.change("open");
    for (const [task, json] of Object.entries(this.record.confirmed)) {
      if (!this.state.done.includes(task)) await this.change(`tasks/${task}`, {method: "PUT", json});
    }
    if (this.record.isEnded && this.state.task) await this.change("end");
  }

  /** Send a drawing, and say whether it counts. It does not if the task has another drawing already. */
  async confirm(task, drawing) {
    this.keep({pending: {task, drawing}});
    try {
      await this.synchronize();
      const {counts} = await this.change(`tasks/${task}`, {method: "PUT", json: drawing});
      if (counts) this.record.confirmed[task] = drawing;
      return counts;
    } catch (error) {
      this.record.draft = {task, shownAt: drawing.shown_at, strokes: drawing.strokes};
      throw error;
    } finally {
      this.keep({pending: null});
    }
  }

  async skip(task) {
    await this.synchronize();
    await this.change(`tasks/${task}/skip`);
  }

  async end() {
    await this.synchronize();
    await this.change("end");
    this.keep({isEnded: true});
  }

  /** Return the ZSI and the verdicts from number `start` on, or null if there are none or they are withheld. */
  results(start) {
    return call("drawing/results", this.options({query: {start}, signal: null})); // a first reading may take long
  }

  async zip() {
    await this.synchronize();
    return request("drawing/zip", this.options());
  }
}

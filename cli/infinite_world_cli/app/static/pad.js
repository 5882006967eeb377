// The pad records strokes. Each is a tool and its points, whose x and y run from 0 to 1, and the server draws them anew.

const LEAST_STEP = 0.002; // of the canvas's side, between the points of a freehand stroke
const REACH = 11; // CSS pixels within which a press takes hold of a corner
const INK = "#111", SENT_INK = "#b9bfc7", CORNER = "#1f5fd6";

const distance = ([x, y], [u, v]) => Math.hypot(x - u, y - v);

export class Pad {
  /** `onChange` is called whenever a stroke is finished, moved or taken away. */
  constructor(canvas, onChange) {
    Object.assign(this, {canvas, onChange, tool: "freehand"});
    this.reset();
    canvas.onpointerdown = event => this.press(event);
    canvas.onpointermove = event => this.drag(event);
    canvas.onlostpointercapture = event => this.release(event);
  }

  /** Start afresh with these strokes. The last of them is taken to be open, if it is one of corners. */
  reset(strokes = []) {
    Object.assign(this, {strokes, sent: [], held: null, isOpen: strokes.at(-1)?.[0] === "corners"});
    this.history = strokes.map((_, count) => JSON.stringify([strokes.slice(0, count), false]));
    this.paint();
  }

  get isBlank() { return !this.strokes.some(([, points]) => points.length > 1); }

  /** Hand over the drawing. It stays on the pad in grey, apart from new strokes, until `settle` is called. */
  take() {
    const {strokes, history} = this;
    this.reset();
    Object.assign(this, {sent: strokes, sentHistory: history});
    this.paint();
    return strokes;
  }

  /** Drop the drawing that was handed over if it was saved, or else put it back under any strokes made since. */
  settle(isSaved) {
    if (!isSaved) {
      const since = this.history.map(JSON.parse).map(([strokes, isOpen]) => JSON.stringify([[...this.sent, ...strokes], isOpen]));
      this.history = [...this.sentHistory, ...since];
      this.strokes = [...this.sent, ...this.strokes];
    }
    this.sent = [];
    this.changed();
  }

  undo() {
    if (!this.history.length || this.held) return;
    [this.strokes, this.isOpen] = JSON.parse(this.history.pop());
    this.changed();
  }

  clear() {
    if (!this.strokes.length) return;
    this.remember();
    Object.assign(this, {strokes: [], isOpen: false, held: null});
    this.changed();
  }

  remember() { this.history.push(JSON.stringify([this.strokes, this.isOpen])); }

  changed() {
    this.paint();
    this.onChange();
  }

  pointOf({clientX, clientY}) {
    const {left, top, width, height} = this.canvas.getBoundingClientRect();
    return [(clientX - left) / width, (clientY - top) / height].map(value => Number(Math.min(1, Math.max(0, value)).toFixed(4)));
  }

  press(event) {
    if (this.held || event.button !== 0) return;
    this.canvas.setPointerCapture(event.pointerId);
    this.remember();
    const point = this.pointOf(event);
    if (this.tool === "freehand") {
      this.strokes.push(["freehand", [point]]);
      this.isOpen = false;
      this.held = {pointer: event.pointerId, points: this.strokes.at(-1)[1]};
    } else {
      this.held = {pointer: event.pointerId, start: point, ...this.cornerAt(point)};
    }
    this.paint();
  }

  /** Return the corner within reach of a point, or else add one there. A press on the first corner may close the polygon. */
  cornerAt(point) {
    const reach = REACH / this.canvas.clientWidth;
    for (const [tool, points] of this.strokes) {
      const index = tool === "corners" ? points.findIndex(each => distance(each, point) < reach) : -1;
      if (index >= 0) return {points, index, closes: index === 0 && points.length > 2 && points === this.strokes.at(-1)[1]};
    }
    if (!this.isOpen) this.strokes.push(["corners", []]);
    this.isOpen = true;
    const [, points] = this.strokes.at(-1);
    return {points, index: points.push(point) - 1};
  }

  drag(event) {
    if (this.held?.pointer !== event.pointerId) return;
    const {points, index, start} = this.held;
    if (start) {
      const point = this.pointOf(event);
      this.held.hasMoved ||= distance(point, start) > REACH / 2 / this.canvas.clientWidth;
      if (this.held.hasMoved) points[index] = point;
    } else {
      // The browser merges quick moves into one event, which would cut the corners.
      const moves = event.getCoalescedEvents?.() ?? [];
      for (const point of (moves.length ? moves : [event]).map(each => this.pointOf(each))) {
        if (distance(point, points.at(-1)) >= LEAST_STEP) points.push(point);
      }
    }
    this.paint();
  }

  release(event) {
    if (this.held?.pointer !== event.pointerId) return;
    const {points, start, closes, hasMoved} = this.held;
    this.held = null;
    if (closes && !hasMoved) this.isOpen = false;
    if (start || points.length > 1) this.changed();
    else this.undo(); // a tap is no stroke
  }

  paint() {
    const pen = this.canvas.getContext("2d"), side = this.canvas.width;
    const trace = (points, color, dashes = []) => {
      Object.assign(pen, {strokeStyle: color, lineWidth: 5, lineCap: "round", lineJoin: "round"}).setLineDash(dashes);
      pen.beginPath();
      for (const [x, y] of points) pen.lineTo(x * side, y * side);
      pen.stroke();
    };
    pen.clearRect(0, 0, side, side);
    for (const [tool, points] of this.sent) trace(tool === "corners" ? [...points, points[0]] : points, SENT_INK);
    for (const [tool, points] of this.strokes) {
      trace(points, INK);
      if (tool !== "corners") continue;
      trace([points.at(-1), points[0]], INK, this.isOpen && points === this.strokes.at(-1)[1] ? [4, 14] : []);
      pen.fillStyle = CORNER;
      for (const [x, y] of points) {
        pen.beginPath();
        pen.arc(x * side, y * side, 9, 0, 2 * Math.PI);
        pen.fill();
      }
    }
  }
}

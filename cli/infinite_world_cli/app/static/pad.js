// A drawing is the list of steps that made it, so Undo takes off the last step, and works the same after a reload.
//
// A step is ["freehand", points], ["corner", point], ["move", corner, point], ["close"] or ["clear"]. A point's x and y
// run from 0 to 1. The pad shows steps and reports new ones; it keeps only the one that the pointer is still making.

const LEAST_MOVE = 0.002; // of the canvas's side, between the points of a freehand stroke
const REACH = 11; // CSS pixels within which a press takes hold of a corner
const ARROWS = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1]};
const INK = "#111", SENT_INK = "#b9bfc7", CORNER = "#1f5fd6";

const distance = ([x, y], [u, v]) => Math.hypot(x - u, y - v);
const onCanvas = point => point.map(value => Number(Math.min(1, Math.max(0, value)).toFixed(4)));

/** Return the `strokes` that steps make, each a tool and its points, and the points of the polygon that is still `open`. */
export function replay(steps) {
  let strokes = [], open = null;
  for (const [kind, first, second] of steps) {
    if (kind === "corner") {
      if (!open) strokes.push(["corners", open = []]);
      open.push(first);
    } else if (kind === "move") {
      for (const [tool, points] of strokes) {
        const index = tool === "corners" ? points.findIndex(point => distance(point, first) === 0) : -1;
        if (index >= 0) points[index] = second;
      }
    } else {
      open = null;
      if (kind === "freehand") strokes.push([kind, first]);
      if (kind === "clear") strokes = [];
    }
  }
  return {strokes, open};
}

export class Pad {
  /** `onStep` is given each step once it is finished. */
  constructor(canvas, onStep) {
    Object.assign(this, {canvas, onStep, tool: "freehand", steps: [], sent: [], held: null, cursor: [0.5, 0.5]});
    canvas.onpointerdown = event => this.press(event);
    canvas.onpointermove = event => this.drag(event);
    canvas.onlostpointercapture = event => this.release(event);
    canvas.onkeydown = event => this.type(event);
    canvas.onfocus = canvas.onblur = () => this.paint();
  }

  /** Show these steps, over the strokes of a drawing that is `sent` but not yet saved. */
  show(tool, steps, sent) {
    Object.assign(this, {tool, steps, sent});
    this.paint();
  }

  pointOf({clientX, clientY}) {
    const {left, top, width, height} = this.canvas.getBoundingClientRect();
    return onCanvas([(clientX - left) / width, (clientY - top) / height]);
  }

  press(event) {
    if (this.held || event.button !== 0) return;
    this.canvas.setPointerCapture(event.pointerId);
    const start = this.pointOf(event);
    const corners = replay(this.steps).strokes.flatMap(([tool, points]) => tool === "corners" ? points : []);
    const corner = corners.find(each => distance(each, start) < REACH / this.canvas.clientWidth);
    const step = this.tool === "freehand" ? ["freehand", [start]] : corner ? ["move", corner, corner] : ["corner", start];
    this.held = {pointer: event.pointerId, start, step, hasMoved: false};
    this.paint();
  }

  drag(event) {
    if (this.held?.pointer !== event.pointerId) return;
    const {start, step} = this.held;
    if (step[0] === "freehand") {
      // The browser merges quick moves into one event, which would cut the corners.
      const moves = event.getCoalescedEvents?.() ?? [];
      for (const point of (moves.length ? moves : [event]).map(each => this.pointOf(each))) {
        if (distance(point, step[1].at(-1)) >= LEAST_MOVE) step[1].push(point);
      }
      this.held.hasMoved = step[1].length > 1;
    } else {
      this.held.hasMoved ||= distance(this.pointOf(event), start) > REACH / 2 / this.canvas.clientWidth;
      if (this.held.hasMoved) step[step.length - 1] = this.pointOf(event);
    }
    this.paint();
  }

  /** A tap makes a corner, or on an open polygon's first corner closes it. Any other tap is no step. */
  release(event) {
    if (this.held?.pointer !== event.pointerId) return;
    const {step, hasMoved} = this.held, {open} = replay(this.steps);
    this.held = null;
    if (hasMoved || step[0] === "corner") this.onStep(step);
    else if (step[0] === "move" && open?.length > 2 && distance(open[0], step[1]) === 0) this.onStep(["close"]);
    this.paint();
  }

  /** The arrows move a cursor, finely with Shift, and the space bar puts a corner there. */
  type(event) {
    const arrow = ARROWS[event.key];
    if ((!arrow && event.key !== " ") || event.altKey || event.metaKey) return;
    event.preventDefault();
    if (arrow) this.cursor = onCanvas(this.cursor.map((value, axis) => value + arrow[axis] * (event.shiftKey ? 0.004 : 0.04)));
    else if (!event.repeat) this.onStep(["corner", this.cursor]);
    this.paint();
  }

  paint() {
    const pen = this.canvas.getContext("2d"), side = this.canvas.width;
    const trace = (points, color, dashes = []) => {
      Object.assign(pen, {strokeStyle: color, lineWidth: 5, lineCap: "round", lineJoin: "round"}).setLineDash(dashes);
      pen.beginPath();
      for (const [x, y] of points) pen.lineTo(x * side, y * side);
      pen.stroke();
    };
    const dot = ([x, y], radius, color) => {
      pen.fillStyle = color;
      pen.beginPath();
      pen.arc(x * side, y * side, radius, 0, 2 * Math.PI);
      pen.fill();
    };
    const {strokes, open} = replay(this.held ? [...this.steps, this.held.step] : this.steps);
    pen.clearRect(0, 0, side, side);
    for (const [tool, points] of this.sent) trace(tool === "corners" ? [...points, points[0]] : points, SENT_INK);
    for (const [tool, points] of strokes) {
      trace(points, INK);
      if (tool !== "corners") continue;
      trace([points.at(-1), points[0]], INK, points === open ? [4, 14] : []);
      for (const point of points) dot(point, 9, CORNER);
    }
    if (this.canvas.matches(":focus-visible")) dot(this.cursor, 18, `${CORNER}66`);
  }
}

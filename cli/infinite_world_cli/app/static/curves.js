// A track's plot has the pass rate over the level, which is on a log scale. Each rung's point is a link.

const WIDTH = 340, HEIGHT = 170, LEFT = 40, RIGHT = 8, TOP = 14, BOTTOM = 32;
const LOWEST = 2.8, HIGHEST = 210, TICKS = [3, 5, 10, 20, 50, 100, 200];

const x = level => LEFT + (WIDTH - LEFT - RIGHT) * Math.log(level / LOWEST) / Math.log(HIGHEST / LOWEST);
const y = rate => TOP + (HEIGHT - TOP - BOTTOM) * (1 - rate);

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

const line = (points, kind, ...children) => shape("polyline", {class: kind, points: points.map(([level, rate]) => [x(level), y(rate)]).join(" ")}, ...children);

/** Plot a track's rungs, each with its link, and its fitted curve, over the named curves of the other results. */
export function curveOf({rungs, fitted}, links, others) {
  const points = rungs.map(({band: [low, high], asked, passed}, rung) => {
    const {href, label, isChosen} = links[rung], place = {cx: x(Math.sqrt(low * high)), cy: y(passed / (asked || 1))};
    return shape("a", {href, "aria-label": label, "aria-current": isChosen},
      shape("title", {}, label), shape("circle", {...place, r: 12, class: "reach"}), shape("circle", {...place, r: 5}));
  });
  return shape(
    "svg", {viewBox: `0 0 ${WIDTH} ${HEIGHT}`},
    ...[0, 0.5, 1].flatMap(rate => [
      line([[LOWEST, rate], [HIGHEST, rate]], "grid"),
      shape("text", {x: LEFT - 5, y: y(rate) + 4, "text-anchor": "end"}, `${100 * rate}%`),
    ]),
    ...TICKS.map(level => shape("text", {x: x(level), y: HEIGHT - 12, "text-anchor": "middle"}, level)),
    ...others.map(([name, curve]) => line(curve, "other", shape("title", {}, name))),
    line(fitted, "fitted"),
    ...points,
  );
}

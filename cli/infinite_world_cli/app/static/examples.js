// Each example fills the first screen with a picture, as a file or as text, and a caption.

import {call} from "./page.js";

const svg = (background, marks) => `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 200">
  <rect width="200" height="200" fill="${background}"/>
  ${marks.join("\n  ")}
</svg>`;

/** Return the corners of a polygon around the picture's centre, one for each radius. */
const corners = radii => radii.map((radius, index) => {
  const angle = 2 * Math.PI * index / radii.length;
  return [100 + radius * Math.sin(angle), 104 - radius * Math.cos(angle)].map(value => value.toFixed(1));
});
const polygon = (radii, style) => `<polygon points="${corners(radii).join(" ")}" ${style}/>`;
const [PENTAGON, HEXAGON, STAR] = [Array(5).fill(72), Array(6).fill(75), Array(5).fill([80, 32]).flat()];

export const EXAMPLES = {
  "From the dataset": async () => {
    const [{image, captions}] = await call("worlds/3-9-256/rows", {query: {split: "zero_shot", seed: 0, count: 1}});
    const bytes = Uint8Array.from(atob(image.split(",")[1]), letter => letter.charCodeAt(0));
    return {file: new File([bytes], "a row of 3-9-256"), caption: captions[0]};
  },
  "A model's reply": () => ({
    text: `Sure! Here is a heptagon:\n\n\`\`\`svg\n${svg("white", [polygon(HEXAGON, 'fill="orange"')])}\n\`\`\``,
    caption: "an orange regular heptagon",
  }),
  "One line short": () => ({
    text: svg("black", [0, 1, 2, 3].map(row => `<path d="M30 ${70 + 28 * row}l140-30" stroke="red" stroke-width="3"/>`)),
    caption: "five red parallel lines",
  }),
  "Decorated": () => ({
    text: svg("#f4f1ea", [
      polygon(PENTAGON, 'fill="none" stroke="blue" stroke-width="2.5"'),
      ...corners(PENTAGON.map(radius => radius + 13)).map(([x, y]) => `<circle cx="${x}" cy="${y}" r="2.5"/>`),
      '<circle cx="100" cy="104" r="2.5"/>',
    ]),
    caption: "a blue regular pentagon",
  }),
  "A star": () => ({text: svg("#10204a", [polygon(STAR, 'fill="gold"')]), caption: "a yellow pentagon"}),
};

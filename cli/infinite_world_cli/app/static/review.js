// The review panel shows one image at a time, without its caption, and takes a verdict by click or by key.

import {$, call, complain, counted, element, say, spaced} from "./page.js";

const COUNTS = [2, 3, 4, 5, 6, 7, 8, 9, 10];
const NAMES = {lines: "lines, not parallel", none: "no figure"};

/** Map a key to each name: the first of its letters that is still free. */
function keysFor(names) {
  const keys = new Map();
  for (const name of names) keys.set([...`${name}abcdefghijklmnopqrstuvwxyz`].find(key => key !== "_" && !keys.has(key)), name);
  return keys;
}

export class ReviewPanel {
  /** `onChange` is given the review's state whenever that changes, with the image that was just judged. */
  constructor(root, route, onChange) {
    Object.assign(this, {root, route, onChange, listening: new AbortController(), isSaving: false});
  }

  /** Load the review, apply those of the `earlier` verdicts that are on its images, and show the first without one. */
  async open(earlier = {}) {
    const {signal} = this.listening;
    this.state = await call(this.route, {signal});
    const json = this.state.images.filter(image => earlier[image] && !this.state.verdicts[image]).map(image => ({image, ...earlier[image]}));
    if (json.length) Object.assign(this.state, await call(this.route, {method: "PUT", json, signal}));
    this.onChange(this.state);
    if (!this.state.images.length) return say(this.root, "This report has no exception or doubtful image to review.");
    this.keys = {figure: keysFor(["none", ...this.state.figures]), color: keysFor(this.state.colors)};
    this.build();
    addEventListener("keydown", event => this.press(event), {signal});
    // A button that was clicked gives up the focus, so that Enter saves and does not press it again.
    this.root.addEventListener("click", event => event.detail && event.target.closest("button")?.blur(), {signal});
    this.go(Math.max(0, this.nextOpen(-1)));
  }

  close() {
    this.listening.abort();
    say(this.root);
  }

  build() {
    const button = (words, key, onclick, more = {}) => element("button", {onclick, ...more}, words, key && element("kbd", {ariaHidden: true}, key));
    const choice = (name, value, key) => button(NAMES[value] ?? spaced(String(value)), key, () => this.choose(name, value), {name, value});
    const group = (name, title, ...choices) => element("div", {}, element("p", {className: "note"}, title),
      element("div", {className: `chips ${name}`, role: "group", ariaLabel: title}, ...choices));
    const lettered = name => [...this.keys[name]].map(([key, value]) => choice(name, value, key.toUpperCase()));
    const count = element("input", {type: "number", min: 1, placeholder: "other", ariaLabel: "Count", oninput: () => this.choose("count", count.valueAsNumber || null)});
    const picture = element("img", {className: "picture", alt: "The image to review"});
    picture.onerror = () => complain($(".message", this.root), "No image", new Error("its copy in exceptions/ cannot be loaded"));
    say(this.root, element("div", {className: "bar standing", ariaLive: "polite"}), element("div", {className: "columns"}, picture, element(
      "div", {className: "stack"},
      group("figure", "What figure is this?", ...lettered("figure")),
      group("count", "How many sides, lines or shapes?", ...COUNTS.map(value => choice("count", value)), count),
      group("color", "In what colour?", ...lettered("color")),
      element("div", {className: "chips"},
        button("Save", "Enter", () => this.save(this.draft), {className: "primary"}),
        button("Back", "←", () => this.go(this.index - 1)),
        button("Next", "→", () => this.go(this.index + 1)),
        button("Withdraw", "Del", () => this.save({}), {name: "withdraw"})),
      element("p", {className: "message", role: "alert"}),
      element("p", {className: "note"}, "By key: the figure's letter, the count's digits, the colour's letter, then Enter. Backspace starts again."),
    )));
  }

  get image() { return this.state.images[this.index]; }
  get isComplete() { return this.draft.figure === "none" || Boolean(this.draft.figure && this.draft.count && this.draft.color); }

  /** Return the place of the first image after `index` that has no verdict, going round; or -1 if all have one. */
  nextOpen(index) {
    const isOpen = image => !this.state.verdicts[image];
    const later = this.state.images.findIndex((image, place) => place > index && isOpen(image));
    return later >= 0 ? later : this.state.images.findIndex(isOpen);
  }

  go(index) {
    this.index = (index + this.state.images.length) % this.state.images.length;
    this.draft = {...this.state.verdicts[this.image]};
    this.typed = {figure: false, digits: ""};
    say($(".message", this.root));
    // A new element is blank until it has loaded, so a verdict is never given on the image before.
    const before = $("img", this.root), src = `app/${this.route}/picture?${new URLSearchParams({image: this.image})}`;
    before.replaceWith(element("img", {className: "picture", alt: before.alt, onerror: before.onerror, src}));
    this.show();
  }

  choose(name, value) {
    this.draft[name] = value;
    if (value === "none") return this.save({figure: "none"});
    if (name === "figure") this.typed.figure = true;
    this.show();
  }

  /** A letter chooses the figure first, and the colour after that. */
  press(event) {
    if (!this.root.checkVisibility() || event.ctrlKey || event.metaKey || event.altKey) return;
    const isInCount = this.root.contains(event.target) && event.target.matches("input");
    if (!isInCount && event.target.matches("input, select, textarea")) return;
    const key = event.key.toLowerCase(), name = this.typed.figure ? "color" : "figure";
    const isOwnKey = isInCount ? /^(\d|backspace|delete|arrow)/.test(key) : key === "enter" && event.target.matches("a, button");
    if (isOwnKey) return;
    if (this.keys[name].has(key)) this.choose(name, this.keys[name].get(key));
    else if (/^\d$/.test(key)) this.choose("count", Number(this.typed.digits += key));
    else if (key === "enter") this.save(this.draft);
    else if (key === "delete") this.save({});
    else if (key === "backspace") this.go(this.index);
    else if (key === "arrowleft" || key === "arrowright") this.go(this.index + (key === "arrowleft" ? -1 : 1));
    else return;
    event.preventDefault();
    document.activeElement.blur();
  }

  /** Save a verdict on the image that is shown. An empty one withdraws it. */
  async save(verdict) {
    const {image, index} = this, message = $(".message", this.root);
    if (this.isSaving) return;
    if (verdict === this.draft && !this.isComplete) return complain(message, "Not saved", new Error("choose a figure, a count and a colour"));
    this.isSaving = true;
    try {
      Object.assign(this.state, await call(this.route, {method: "PUT", json: [{image, ...verdict}], signal: this.listening.signal}));
      this.onChange(this.state, image);
      const next = verdict.figure ? this.nextOpen(index) : index;
      this.go(next < 0 ? index : next);
      if (next < 0) say(message, element("strong", {className: "good"}, "Every image has a verdict."));
    } catch (error) {
      complain(message, "Not saved", error);
    } finally {
      this.isSaving = false;
    }
  }

  show() {
    const {images, verdicts, first, reviewed} = this.state, judged = images.filter(image => verdicts[image]).length;
    const score = value => element("strong", {}, value.toFixed(1));
    say(
      $(".standing", this.root),
      element("span", {}, `Image ${this.index + 1} of ${images.length}`, element("span", {className: "note"}, ` · ${counted(judged, "verdict")}`)),
      element("span", {}, "First ZSI ", score(first), " · after review ", reviewed === null ? "is known once you score again" : score(reviewed)),
    );
    for (const each of this.root.querySelectorAll("button[value]")) each.ariaPressed = each.value === String(this.draft[each.name]);
    const count = $("input", this.root);
    if (count !== document.activeElement) count.value = COUNTS.includes(this.draft.count) ? "" : this.draft.count ?? "";
    $(".figure", this.root).classList.toggle("waiting", this.typed.figure);
    $(".color", this.root).classList.toggle("waiting", !this.typed.figure);
    $("[name=withdraw]", this.root).disabled = !verdicts[this.image];
  }
}

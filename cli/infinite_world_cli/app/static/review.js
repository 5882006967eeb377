// The review panel shows one image at a time, without its caption, and takes a verdict by click or by key.
// The report's sheet owns the verdicts. The panel holds only what the server last said, and the choices not yet saved.

import {$, call, complain, counted, element, exclusively, note, routeOf, say, spaced} from "./page.js";

const COUNTS = [2, 3, 4, 5, 6, 7, 8, 9, 10];
const NAMES = {lines: "lines, not parallel", none: "no figure"};
const QUESTIONS = {figure: "What figure is this?", count: "How many sides, lines or shapes?", color: "In what colour?"};

const wordsFor = value => NAMES[value] ?? spaced(String(value));

/** Map a key to each name: the first of its letters that is still free. */
function keysFor(names) {
  const keys = new Map();
  for (const name of names) keys.set([...`${name}abcdefghijklmnopqrstuvwxyz`].find(key => key !== "_" && !keys.has(key)), name);
  return keys;
}

export class ReviewPanel {
  /** `onChange` is given the review's state whenever that changes, with the image that was just judged. */
  constructor(root, route, onChange) {
    Object.assign(this, {root, route, onChange, listening: new AbortController()});
  }

  /** Load the review, and show the first image without a verdict. */
  async open() {
    const {signal} = this.listening;
    this.onChange(this.state = await call(this.route, {signal}));
    if (!this.state.images.length) return say(this.root, "This report has no exception or doubtful image to review.");
    this.keys = {figure: keysFor(["none", ...this.state.figures]), color: keysFor(this.state.colors)};
    this.build();
    addEventListener("keydown", event => this.press(event), {signal});
    addEventListener("focus", () => this.refresh().catch(() => {}), {signal}); // another tab may have changed a verdict
    // After a click the panel takes the focus from the button, so that Enter saves and does not press it again.
    this.root.addEventListener("click", event => event.detail && event.target.closest("button") && this.focus(), {signal});
    this.go(Math.max(0, this.nextOpen(-1)));
  }

  close() {
    this.listening.abort();
    say(this.root);
  }

  focus() { this.root.focus({preventScroll: true}); }

  async refresh() {
    const before = this.state, state = await call(this.route, {signal: this.listening.signal});
    if (this.state !== before) return; // a verdict was saved meanwhile
    const hasChanged = JSON.stringify(state.verdicts[this.image]) !== JSON.stringify(before.verdicts[this.image]);
    this.onChange(this.state = state);
    if (hasChanged) this.go(this.index);
    else this.show();
  }

  build() {
    const button = (words, key, onclick, more = {}) => element("button", {onclick, ...more}, words, key && element("kbd", {ariaHidden: true}, key));
    const choice = (name, value, key) => button(wordsFor(value), key, () => this.choose(name, value), {name, value});
    const group = (name, ...choices) => element("div", {className: `question ${name}`, role: "group", ariaLabel: QUESTIONS[name]},
      note(QUESTIONS[name]), element("div", {className: "chips"}, ...choices));
    const lettered = name => [...this.keys[name]].map(([key, value]) => choice(name, value, key.toUpperCase()));
    const count = element("input", {type: "number", min: 1, placeholder: "other", ariaLabel: "Count"});
    count.oninput = () => this.choose("count", count.valueAsNumber || null, "count");
    // A small screen has room for one question, and these buttons lead to the others.
    const steps = Object.keys(QUESTIONS).map(name => button("", "", () => this.show(this.step = name), {className: `step ${name}`}));
    say(this.root, element("div", {className: "bar standing", ariaLive: "polite"}), element("img"), element(
      "div", {className: "stack"},
      element("div", {className: "chips steps"}, ...steps),
      group("figure", ...lettered("figure")),
      group("count", ...COUNTS.map(value => choice("count", value)), count),
      group("color", ...lettered("color")),
      element("div", {className: "chips actions"},
        button("Save", "Enter", () => this.save(this.draft), {className: "primary"}),
        button("Back", "←", () => this.go(this.index - 1), {className: "repeats"}),
        button("Next", "→", () => this.go(this.index + 1), {className: "repeats"}),
        button("Withdraw", "Del", () => this.save({}), {name: "withdraw"})),
      element("p", {className: "message", role: "alert"}),
      element("p", {className: "note keys"}, "By key: the figure's letter, the count's digits, the colour's letter, then Enter. Backspace starts again."),
    ));
  }

  get image() { return this.state.images[this.index]; }
  get message() { return $(".message", this.root); }

  /** Return the place of the first image after `index` that has no verdict, going round; or -1 if all have one. */
  nextOpen(index) {
    const isOpen = image => !this.state.verdicts[image];
    const later = this.state.images.findIndex((image, place) => place > index && isOpen(image));
    return later >= 0 ? later : this.state.images.findIndex(isOpen);
  }

  /** Show an image, and resolve once it has loaded. A new element is blank until then, and never the image before. */
  go(index) {
    this.index = (index + this.state.images.length) % this.state.images.length;
    Object.assign(this, {draft: {...this.state.verdicts[this.image]}, step: "figure", digits: ""});
    const picture = element("img", {className: "picture", alt: "The image to review", src: routeOf(`${this.route}/picture`, {image: this.image})});
    $("img", this.root).replaceWith(picture);
    say(this.message);
    this.show();
    return picture.decode().catch(() => picture.isConnected && complain(this.message, "No image", "it cannot be loaded"));
  }

  choose(name, value, nextStep = name === "figure" ? "count" : "color") {
    if (value === "none") return this.save({figure: "none"});
    this.draft[name] = value;
    this.step = this.draft.figure ? nextStep : "figure";
    say(this.message);
    this.show();
  }

  /** A letter chooses the figure first, and the colour after that. Only the arrows repeat while they are held. */
  press(event) {
    if (!this.root.checkVisibility() || event.ctrlKey || event.metaKey || event.altKey) return;
    const isInCount = this.root.contains(event.target) && event.target.matches("input");
    if (!isInCount && event.target.matches("input, select, textarea")) return;
    const key = event.key.toLowerCase(), name = this.step === "figure" ? "figure" : "color";
    // The count's box keeps the keys that edit a number. Any other key, such as Escape, leads out of it.
    const editsCount = /^(\d|arrowup|arrowdown)$/.test(key) || (event.target.value && /^(backspace|delete|arrow)/.test(key));
    const isOwnKey = isInCount ? editsCount : key === "enter" && event.target.matches("a, button");
    if (isOwnKey || (event.repeat && !key.startsWith("arrow"))) return;
    const actions = {
      enter: () => this.save(this.draft),
      delete: () => this.save({}),
      backspace: () => this.go(this.index),
      arrowleft: () => this.go(this.index - 1),
      arrowright: () => this.go(this.index + 1),
      escape: () => {},
    };
    if (this.keys[name].has(key)) actions[key] = () => this.choose(name, this.keys[name].get(key));
    if (/^\d$/.test(key)) actions[key] = () => this.choose("count", Number(this.digits += key));
    if (!actions[key]) return;
    event.preventDefault();
    this.focus();
    actions[key]();
    this.root.scrollIntoView({block: "nearest"});
  }

  /** Save a verdict on the image that is shown. An empty one withdraws it. */
  save(verdict) {
    const {image, index, message} = this, {figure, count, color} = verdict;
    if (verdict === this.draft && figure !== "none" && !(figure && count && color)) {
      return complain(message, "Not saved", "choose a figure, a count and a colour");
    }
    if (figure && !$("img", this.root).naturalWidth) return complain(message, "Not saved", "the image has not loaded");
    exclusively([...this.root.querySelectorAll(".primary, [value=none], [name=withdraw]")], async () => {
      try {
        this.onChange(this.state = await call(this.route, {method: "PUT", json: {image, ...verdict}}), image);
      } catch (error) {
        return complain(message, "Not saved", error);
      }
      if (!message.isConnected) return; // the panel was closed
      const next = figure ? this.nextOpen(index) : index, loaded = this.go(next < 0 ? index : next);
      if (next < 0) say(message, element("strong", {className: "good"}, "Every image has a verdict."));
      await loaded;
    });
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
    for (const name in QUESTIONS) {
      const step = $(`.step.${name}`, this.root);
      say(step, `${name.replace("color", "colour")}: ${wordsFor(this.draft[name] ?? "?")}`);
      step.ariaPressed = $(`.question.${name}`, this.root).classList.toggle("asked", name === this.step);
    }
    const count = $("input", this.root);
    if (count !== document.activeElement) count.value = COUNTS.includes(this.draft.count) ? "" : this.draft.count ?? "";
    $("[name=withdraw]", this.root).disabled = !verdicts[this.image];
  }
}

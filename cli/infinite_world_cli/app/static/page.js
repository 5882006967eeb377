// Every screen builds elements, calls the server, shows messages and keeps its address with these functions.

const SETTLE_MS = 400; // a person needs this long to see that what is on screen has changed

export const $ = (selector, root = document) => root.querySelector(selector);
export const spaced = name => name.replaceAll("_", " ");
export const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
export const pause = milliseconds => new Promise(resolve => setTimeout(resolve, milliseconds));

/** Make an element. Text among its children stays text, and is never taken for HTML. */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(child => child || child === 0));
  return made;
}

export const note = (...children) => element("p", {className: "note"}, ...children);

/** Return the lines that say what the evaluator set aside, and its doubt. */
export const readingNotes = ({ignored, doubt}) => [
  ignored?.length > 0 && note(`Set aside: ${ignored.join(", ")}`),
  doubt && element("p", {className: "note warn"}, `Doubt: ${doubt}`),
].filter(Boolean);

/** Give a select these options, and choose `value` if it is one of them. An option is a value, or [value, words]. */
export function offer(select, options, value) {
  select.replaceChildren(...options.map(each => Array.isArray(each) ? new Option(each[1], each[0]) : new Option(each)));
  select.selectedIndex = Math.max(0, [...select.options].findIndex(option => option.value === String(value)));
}

/** Return the address of a screen with these settings, such as `#worlds?config=3-30`. Empty ones are left out. */
export function addressOf(screen, settings = {}) {
  const query = String(new URLSearchParams(Object.entries(settings).filter(([, value]) => (value ?? "") !== "")));
  return `#${screen}${query && "?"}${query}`;
}

/** Make a form's fields the settings of a screen's address. It is shown at once, or it could overwrite the next edit. */
export function bindToAddress(form, screen) {
  form.onchange = form.onsubmit = event => {
    event.preventDefault();
    const address = addressOf(screen, Object.fromEntries(new FormData(form)));
    if (address !== location.hash) history.pushState(null, "", address);
    dispatchEvent(new Event("hashchange"));
  };
}

/** Call a route, and return its response. It throws an error whose message can be shown as it is. */
export async function request(path, {json, query, ...options} = {}) {
  if (json !== undefined) {
    options.body = JSON.stringify(json);
    options.headers = {...options.headers, "Content-Type": "application/json"};
  }
  const response = await fetch(routeOf(path, query), options).catch(() => { throw unreachable(); });
  if (!response.ok) throw refusal(response.status, await response.json().catch(() => null));
  return response;
}

/** Call a route that answers in JSON. */
export const call = async (path, options) => (await request(path, options)).json().catch(() => { throw unreachable(); });

export const routeOf = (path, query) => `app/${path}${query ? `?${new URLSearchParams(query)}` : ""}`;
export const unreachable = () => new Error("the server cannot be reached");

export function refusal(status, body) {
  const causes = {404: "this server does not offer that; reload the page", 413: "the upload is too large for the server's proxy"};
  return Object.assign(new Error(causes[status] ?? body?.detail ?? `the server failed (${status}); its log has the details`), {status});
}

/** Put a message in its place, or empty the place. */
export function say(place, ...content) {
  place.classList.remove("error");
  place.replaceChildren(...content.filter(Boolean));
}

/** Say what did not happen, why, and perhaps what to do, and bring that into view. `cause` is an error or its words. */
export function complain(place, outcome, cause, advice = "") {
  say(place, element("strong", {}, `${outcome}: `), `${(cause.message ?? cause).replace(/\.$/, "")}. ${advice}`);
  place.classList.add("error");
  place.scrollIntoView({block: "nearest"});
}

/** Return a function that starts a turn and gives its signal. Starting a turn aborts the one before. */
export function turns() {
  let controller;
  return () => {
    controller?.abort();
    return (controller = new AbortController()).signal;
  };
}

/**
 * Do work that moves on to the next task or image. Until it is done and that has been seen, `buttons` start no other.
 * They are not truly disabled, since a disabled button loses the keyboard's focus.
 */
export async function exclusively(buttons, work) {
  if (buttons[0].ariaDisabled === "true") return;
  for (const button of buttons) button.ariaDisabled = true;
  try {
    await work();
  } finally {
    await pause(SETTLE_MS);
    for (const button of buttons) button.ariaDisabled = false;
  }
}

// A double click or a held key presses a button once, unless the button is of the class `repeats`.
for (const type of ["click", "keydown"]) {
  addEventListener(type, event => {
    const isRepeat = event.detail > 1 || (event.repeat && event.key === "Enter");
    if (!isRepeat || !event.target.closest("button:not(.repeats)")) return;
    event.preventDefault();
    event.stopPropagation();
  }, {capture: true});
}

/** Save a response as a file. */
export async function download(response, name) {
  const href = URL.createObjectURL(await response.blob());
  element("a", {href, download: name}).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Keep a value for all of this browser's tabs; null removes it. If the browser refuses, it lasts as long as the page. */
export function stored(key) {
  let unstored;
  return {
    key,
    get isKept() { return unstored === undefined; },
    get() {
      try { return JSON.parse(unstored ?? localStorage.getItem(key)); } catch { return null; }
    },
    set(value) {
      unstored = JSON.stringify(value);
      try {
        if (value === null) localStorage.removeItem(key);
        else localStorage.setItem(key, unstored);
        unstored = undefined;
      } catch { /* `isKept` tells of it */ }
    },
  };
}

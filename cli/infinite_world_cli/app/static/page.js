// Every screen builds elements, calls the server and shows messages with these functions.

export const $ = (selector, root = document) => root.querySelector(selector);
export const spaced = name => name.replaceAll("_", " ");
export const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** Make an element. Text among its children stays text, and is never taken for HTML. */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(child => child || child === 0));
  return made;
}

/** Call a route, and return its response. It throws an error whose message can be shown as it is. */
export async function request(path, {json, query, ...options} = {}) {
  if (json !== undefined) {
    options.body = JSON.stringify(json);
    options.headers = {...options.headers, "Content-Type": "application/json"};
  }
  const response = await fetch(`app/${path}${query ? `?${new URLSearchParams(query)}` : ""}`, options)
    .catch(() => { throw unreachable(); });
  if (!response.ok) throw refusal(response.status, await response.json().catch(() => null));
  return response;
}

/** Call a route that answers in JSON. */
export const call = async (path, options) => (await request(path, options)).json().catch(() => { throw unreachable(); });

export const unreachable = () => Object.assign(new Error("the server cannot be reached"), {isUnreachable: true});
export const refusal = (status, body) => new Error(body?.detail ?? `the server failed (${status}); its log has the details`);

/** Put a message in its place, or empty the place. */
export function say(place, ...content) {
  place.classList.remove("error");
  place.replaceChildren(...content);
}

/** Say what did not happen, why, and perhaps what to do. It stays until the next message. */
export function complain(place, outcome, error, advice = "") {
  say(place, element("strong", {}, `${outcome}: `), `${error.message.replace(/\.$/, "")}. ${advice}`);
  place.classList.add("error");
}

/** Return a function that starts a turn and gives its signal. Starting a turn aborts the one before. */
export function turns() {
  let controller;
  return () => {
    controller?.abort();
    return (controller = new AbortController()).signal;
  };
}

/** Save a response as a file. */
export async function download(response, name) {
  const href = URL.createObjectURL(await response.blob());
  element("a", {href, download: name}).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Keep a value in `localStorage` or `sessionStorage`. `set` returns false if the browser refuses. */
export function stored(storage, key) {
  return {
    get() {
      try { return JSON.parse(window[storage].getItem(key)); } catch { return null; }
    },
    set(value) {
      try { window[storage].setItem(key, JSON.stringify(value)); } catch { return false; }
      return true;
    },
  };
}

/** Return the lines that say what the evaluator set aside, and its doubt. */
export const readingNotes = ({ignored, doubt}) => [
  ignored.length > 0 && element("p", {className: "note"}, `Set aside: ${ignored.join(", ")}`),
  doubt && element("p", {className: "note warn"}, `Doubt: ${doubt}`),
].filter(Boolean);

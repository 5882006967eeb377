// Files reach a screen as a list of `{name, file}`, in which a name starts with the folders that its file was in.

import {counted, refusal, routeOf, unreachable} from "./page.js";

/** Call `take` whenever files are chosen in a file input. */
export function onChosen(input, take) {
  input.onchange = () => {
    if (input.files.length) take([...input.files].map(file => ({name: file.webkitRelativePath || file.name, file})));
    input.value = ""; // so that the same file can be chosen again
  };
}

/** Return the files of a drop, with those inside its folders. */
export async function droppedFiles({items}) {
  const found = [...items].filter(item => item.kind === "file").map(item => {
    const entry = item.webkitGetAsEntry(), file = item.getAsFile();
    return entry?.isDirectory ? filesUnder(entry) : {name: file.name, file};
  });
  return (await Promise.all(found)).flat();
}

async function filesUnder(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) return [{name: entry.fullPath.slice(1), file: await new Promise(entry.file.bind(entry))}];
  const reader = entry.createReader(), entries = [];
  for (let batch; (batch = await new Promise(reader.readEntries.bind(reader))).length;) entries.push(...batch);
  return (await Promise.all(entries.map(filesUnder))).flat();
}

/** Throw if files are over a limit, so that the user need not wait for an upload that will be refused. */
export function checkSizes(files, limits) {
  const megabytes = files.map(({file}) => file.size / 2 ** 20), large = megabytes.findIndex(size => size > limits.file_mb);
  if (large >= 0) throw new Error(`${files[large].name} has ${Math.ceil(megabytes[large])} MB, and the limit is ${limits.file_mb} MB a file`);
  if (files.length > limits.files) throw new Error(`${counted(files.length, "file")} are more than the limit of ${limits.files.toLocaleString("en")}`);
  if (megabytes.reduce((sum, size) => sum + size, 0) > limits.total_mb) {
    throw new Error(`the files hold more than the limit of ${limits.total_mb.toLocaleString("en")} MB`);
  }
}

/** Send a form with XMLHttpRequest, since `fetch` does not tell an upload's progress. */
export function upload(path, body, onProgress, signal) {
  return new Promise((resolve, reject) => {
    const sending = Object.assign(new XMLHttpRequest(), {responseType: "json"});
    sending.upload.onprogress = ({loaded, total}) => onProgress(loaded, total);
    sending.onload = () => sending.status === 200 ? resolve(sending.response) : reject(refusal(sending.status, sending.response));
    sending.onerror = sending.onabort = () => reject(new Error(`${unreachable().message}, or a file has changed since it was chosen`));
    signal.onabort = () => sending.abort();
    sending.open("POST", routeOf(path));
    sending.send(body);
  });
}

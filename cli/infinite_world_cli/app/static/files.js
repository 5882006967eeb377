// Files reach a screen through a drop box, by a click or by dragging files or folders onto it.

/** Call `take` with a list of `{name, file}` whenever files come to `box`. A name starts with the folders it was in. */
export function onFiles(box, take) {
  const input = box.querySelector("input");
  input.onchange = () => {
    if (input.files.length) take([...input.files].map(file => ({name: file.name, file})));
    input.value = ""; // so that the same file can be chosen again
  };
  box.ondragover = () => box.classList.add("over");
  box.ondragleave = () => box.classList.remove("over");
  box.ondrop = async ({dataTransfer}) => {
    box.classList.remove("over");
    const found = [...dataTransfer.items].filter(item => item.kind === "file").map(item => {
      const entry = item.webkitGetAsEntry(), file = item.getAsFile();
      return entry?.isDirectory ? filesUnder(entry) : {name: file.name, file};
    });
    const files = (await Promise.all(found)).flat();
    if (files.length) take(files);
  };
}

async function filesUnder(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) return [{name: entry.fullPath.slice(1), file: await new Promise(entry.file.bind(entry))}];
  const reader = entry.createReader(), entries = [];
  for (let batch; (batch = await new Promise(reader.readEntries.bind(reader))).length;) entries.push(...batch);
  return (await Promise.all(entries.map(filesUnder))).flat();
}

/** Throw if a file is over the limit, so that the user need not wait for an upload that will be refused. */
export function checkSize({name, file}, limits) {
  const megabytes = Math.ceil(file.size / 2 ** 20);
  if (megabytes > limits.file_mb) throw new Error(`${name} has ${megabytes} MB, and the limit is ${limits.file_mb} MB a file`);
}

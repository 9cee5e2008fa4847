// The labels that someone has chosen: in the browser's storage, which all tabs share, and in a file.

import { data, download } from "./data.js";

const failures = data.rows.filter((row) => row.id);
// By the run's identity, so that they outlast another spelling of its path. Early pages had only the path.
const keysOf = (row) => ["id", "path"].map((key) => `tercet label ${row.id} ${data.runs[row.run][key]}`);
const unstored = new Map();

/** A browser may refuse storage to a local file. Then labels last until the page is closed. */
function inStorage(use) {
  try {
    return use(localStorage) ?? true;
  } catch {
    return false;
  }
}

export function labelOf(row) {
  const stored = inStorage((storage) => keysOf(row).map((key) => storage.getItem(key))) || [];
  return [unstored.get(row), ...stored].find((cause) => data.labels.choices.includes(cause));
}

/** Each labelled failure of the page, also outside its sample, with its label. */
export function labelled() {
  return failures.map((row) => [row, labelOf(row)]).filter(([, cause]) => cause);
}

export function setLabel(row, cause) {
  if (inStorage((storage) => storage.setItem(keysOf(row)[0], cause))) return;
  unstored.set(row, cause);
  window.onbeforeunload = () => true;
}

export function clearLabels() {
  unstored.clear();
  for (const key of failures.flatMap(keysOf)) inStorage((storage) => storage.removeItem(key));
  window.onbeforeunload = null;
}

export function saveLabels() {
  const labels = labelled().map(([row, cause]) => {
    const { path, id } = data.runs[row.run];
    return { run: path, recording: id, verdict: row.number, id: row.id, cause };
  });
  const text = JSON.stringify({ version: data.labels.version, labels }, null, 1);
  download("labels.json", "application/json", `${text}\n`);
  window.onbeforeunload = null;
}

/** Takes the labels of a saved file, and says how it went. */
export function loadLabels(text) {
  let file = null;
  try {
    file = JSON.parse(text);
  } catch {
    // It is refused below.
  }
  if (file?.version !== data.labels.version || !Array.isArray(file.labels))
    return "That is not a file of labels.";
  const isOwn = (label, run) => (label.recording ? label.recording === run.id : label.run === run.path);
  const loaded = file.labels.filter((label) => {
    const row = failures.find((each) => each.id === label?.id && isOwn(label, data.runs[each.run]));
    const fits = row && data.labels.choices.includes(label.cause);
    if (fits) setLabel(row, label.cause);
    return fits;
  });
  const others = file.labels.length - loaded.length;
  return `Loaded ${loaded.length}${others ? `; ${others} matched no failure on this page` : ""}.`;
}

// Sends every form to the worker and shows its reply. The game's logic and words are in Python,
// which escapes all text in the HTML that it sends. This is no module, so that it runs from a file
// too, if only to say that it cannot work there.

const byId = (id) => document.getElementById(id);
const PAUSE = 400; // milliseconds: the longest double tap
const NEW_SEARCHES = ["solve", "open", "worksheet"];

// ---- What is typed. It lasts as long as the browser's tab, and never goes into a link.

const STORE = `stonefield ${location.pathname}`;
const memory = {
  forms: {}, // the fields of the page's own forms, by the form's id
  kept: {}, // the boxes and marks of the views, by their ids
  typed: [], // the names of the task's fields that hold the pupil's own text
  earlier: [], // what the task's fields held before the page wrote over such text
  solved: [], // each state of the editor that the result belongs to
  link: null,
};

function fieldsOf(form) {
  const fields = {};
  for (const { name, type, value, checked } of form.elements) {
    if (!name || type === "submit" || (type === "radio" && !checked)) continue;
    fields[name] = type === "checkbox" && !checked ? "" : value;
  }
  return fields;
}

function fill(form, fields) {
  for (const [name, value] of Object.entries(fields)) {
    const field = form.elements[name];
    if (field?.type === "checkbox") field.checked = Boolean(value);
    else if (field) field.value = value;
  }
}

// The pupil's own text, if these values would replace some.
function atRisk(values) {
  const fields = fieldsOf(byId("task"));
  const isLost = (name) => fields[name] && name in values && values[name] !== fields[name];
  return memory.typed.some(isLost) ? [{ fields, typed: memory.typed }] : [];
}

function editorState() {
  const pane = document.querySelector(`[data-source=${byId("task").elements.source.value}]`);
  const fields = Object.entries(fieldsOf(byId("task")));
  return JSON.stringify(fields.filter(([name]) => pane.querySelector(`[name=${name}]`)));
}

// Show what the fields call for, and remember them.
function update() {
  const { source, gaps } = fieldsOf(byId("task"));
  const { section } = fieldsOf(byId("sections"));
  for (const main of document.querySelectorAll("main")) main.hidden = !main.id.startsWith(section);
  for (const pane of document.querySelectorAll(".pane")) {
    pane.hidden = pane.dataset.source !== source;
  }
  byId("gaps").hidden = !gaps;
  byId("earlier").hidden = memory.earlier.length === 0;
  byId("task-section").classList.toggle("stale", !memory.solved.includes(editorState()));
  for (const id of ["sections", "task", "worksheet"]) memory.forms[id] = fieldsOf(byId(id));
  try {
    sessionStorage.setItem(STORE, JSON.stringify(memory));
  } catch {} // A browser may forbid storage.
}

function recall() {
  try {
    Object.assign(memory, JSON.parse(sessionStorage.getItem(STORE)));
  } catch {}
  for (const [id, fields] of Object.entries(memory.forms)) fill(byId(id), fields);
  update();
}

function noteInput({ target }) {
  if (target.form === byId("task") && target.type !== "radio") {
    memory.typed = [...new Set([...memory.typed, target.name])];
  } else if (target.id && target.closest("#view")) {
    memory.kept[target.id] = target.value;
    const verdict = target.getAttribute("aria-controls"); // it was of the answer as it stood
    delete memory.kept[verdict];
    byId(verdict)?.replaceChildren();
  }
  update();
  if (target.name === "section") markWhatIsCut();
}

// ---- The worker

let worker;
let ready = false;
let request = null; // the newest one, until it is answered
let running = null; // the one that the worker has. Its reply is dropped if it is not the newest.

// The status bar shows the element of this name, about this file or host. "idle" shows nothing.
function setStatus(name, about = "") {
  document.body.dataset.status = name;
  for (const line of byId("status").children) line.hidden = line.dataset.for !== name;
  for (const place of byId("status").querySelectorAll("b")) place.textContent = about;
}

function start() {
  worker?.terminate();
  ready = false;
  running = null;
  if (location.protocol === "file:") return setStatus("file");
  if (!window.WebAssembly || !("submitter" in (window.SubmitEvent?.prototype ?? {}))) {
    return setStatus("old");
  }
  const { pyodide, integrity, version } = document.body.dataset;
  const address = (path) => new URL(path, location.href).href;
  let knowsModules = false; // only a browser that does reads the option
  worker = new Worker(`worker.js?${version}`, {
    get type() {
      knowsModules = true;
      return "module";
    },
  });
  if (!knowsModules) return fail({ status: "old" });
  setStatus(request ? "waiting" : "loading");
  worker.onerror = async ({ message }) => {
    if (message) return fail({ status: "failed", message });
    const reached = await fetch("worker.js", { method: "HEAD" }).catch(() => null);
    fail(reached ? { status: "missing", about: "worker.js" } : { about: location.host });
  };
  worker.onmessage = ({ data }) => {
    if (data.failure) return fail(data.failure);
    if (data.reply && running === request) {
      request = null;
      show(data.reply, running);
    }
    ready = true;
    running = null;
    proceed();
  };
  const source = address(`stonefield.zip?${version}`);
  worker.postMessage({ pyodide: address(pyodide), integrity: JSON.parse(integrity), source });
}

function fail({ status = "offline", about, message }) {
  console.warn(status, message);
  worker.terminate();
  if (ready) request = null;
  setStatus(ready ? "crashed" : status, about);
  ready = false;
}

function proceed() {
  setStatus(request ? "busy" : "idle");
  if (!request || running) return;
  running = request;
  worker.postMessage({ ...memory.kept, ...request.fields });
}

function send(own, isReload = false) {
  const fields = { ...own, link: location.hash.slice(1) };
  const isRepeated = JSON.stringify(fields) === JSON.stringify(request?.fields);
  if (!isRepeated) request = { fields, editor: editorState(), isReload };
  if (ready) proceed();
  else if (["loading", "waiting"].includes(document.body.dataset.status)) setStatus("waiting");
  else start();
  // Ending the worker costs a new start, so the old search gets a moment to finish.
  const old = running;
  if (old !== request && old && NEW_SEARCHES.includes(fields.action)) {
    setTimeout(() => running === old && start(), PAUSE);
  }
}

// ---- Replies

function show({ html, values, kept, focus, top, link }, { editor, isReload }) {
  byId("fault")?.remove();
  for (const [id, markup] of Object.entries(html)) byId(id).innerHTML = markup;
  if (!isReload) {
    const hasValues = Object.keys(values).length > 0;
    memory.earlier.push(...atRisk(values));
    memory.typed = memory.typed.filter((name) => !(name in values));
    fill(byId("task"), values);
    if ("result" in html) memory.solved = hasValues ? [] : [editor];
    if (hasValues) memory.solved.push(editorState());
  }
  Object.assign(memory.kept, kept);
  for (const box of document.querySelectorAll("#view input[id]")) {
    box.value = memory.kept[box.id] ?? box.value;
  }
  if (link !== null) setLink(link);
  byId("link")?.setAttribute("hidden", "");
  update();
  markWhatIsCut();
  byId(focus).focus({ preventScroll: true });
  const twoColumns = getComputedStyle(byId("result")).display === "contents";
  if (top && twoColumns) scrollTo(0, 0);
  else byId(top || focus).scrollIntoView({ block: top ? "start" : "nearest" });
  if (focus === "turn") {
    const view = byId("view");
    view.classList.add("pausing");
    setTimeout(() => view.classList.remove("pausing"), PAUSE);
  }
}

function markWhatIsCut() {
  for (const wide of document.querySelectorAll(".wide")) {
    wide.classList.toggle("cut", wide.scrollWidth > wide.clientWidth + 1);
  }
}

function setLink(link) {
  memory.link = link;
  history.replaceState(null, "", `#${link}`);
}

function openLink(isReload) {
  if (!location.hash) return;
  if (!isReload) fill(byId("sections"), { section: "task" });
  byId("result").replaceChildren();
  update();
  send({ action: "open" }, isReload);
}

const commands = {
  retry: start,
  print: () => print(),
  cancel() {
    request = null;
    if (ready) start();
    else if (document.body.dataset.status === "waiting") setStatus("loading");
  },
  restore() {
    const { fields, typed } = memory.earlier.pop();
    memory.earlier.unshift(...atRisk(fields));
    memory.typed = typed;
    fill(byId("task"), fields);
    update();
  },
  async share(button) {
    const input = byId("link").querySelector("input");
    byId("link").hidden = false;
    input.value = location.href;
    input.select();
    try {
      await navigator.clipboard.writeText(location.href);
      button.textContent = "Ссылка скопирована";
    } catch {
      button.textContent = "Скопируйте ссылку";
    }
    setTimeout(() => button.replaceChildren("Поделиться ссылкой"), 3000);
  },
};

document.addEventListener("submit", (event) => {
  event.preventDefault();
  const fields = fieldsOf(event.target);
  if (!fields.action) return;
  if (event.submitter?.name) fields[event.submitter.name] = event.submitter.value;
  // The last task's answers must not outlive a new task that is cancelled.
  if (fields.action === "solve") {
    byId("result").replaceChildren();
    byId("task-error").replaceChildren();
    setLink("");
  }
  send(fields);
});
document.addEventListener("input", noteInput);
document.addEventListener("click", ({ target }) => commands[target.dataset.do]?.(target));
document.addEventListener("keydown", ({ key, ctrlKey, metaKey, target }) => {
  if (key === "Escape" && request) commands.cancel();
  if (key === "Enter" && (ctrlKey || metaKey)) target.form?.querySelector(".main")?.click();
});
addEventListener("resize", markWhatIsCut);
addEventListener("hashchange", () => openLink(false));
recall();
start();
openLink(location.hash === `#${memory.link}`);

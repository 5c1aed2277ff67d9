// Sends every form to the worker and shows its reply. The game's logic and words are in Python,
// which escapes all text in the HTML that it sends. This is no module, so that it runs from a file
// too, if only to say that it cannot work there.

const byId = (id) => document.getElementById(id);
let worker;
let ready = false;
let request = null; // the one that is being answered, or that waits for the worker

// The status bar shows the element of this name. "idle" shows nothing.
function setStatus(name) {
  document.body.dataset.status = name;
  for (const line of byId("status").children) line.hidden = line.dataset.for !== name;
}

function start() {
  worker?.terminate();
  ready = false;
  if (location.protocol === "file:") return setStatus("file");
  setStatus(request ? "waiting" : "loading");
  const { pyodide, integrity, version } = document.body.dataset;
  const address = (path) => new URL(path, location.href).href;
  const source = address(`stonefield.zip?${version}`);
  worker = new Worker(`worker.js?${version}`, { type: "module" });
  worker.onerror = fail;
  worker.onmessage = ({ data }) => {
    if (data.failed) return fail(data.failed);
    if (data.reply) show(data.reply);
    ready = true;
    proceed();
  };
  worker.postMessage({ pyodide: address(pyodide), integrity: JSON.parse(integrity), source });
}

function fail(cause) {
  console.warn(cause);
  worker.terminate();
  if (ready) request = null;
  setStatus(ready ? "crashed" : "failed");
  ready = false;
}

function proceed() {
  setStatus(request ? "busy" : "idle");
  if (request) worker.postMessage(request);
}

function send(fields) {
  const status = document.body.dataset.status;
  if (status === "busy") return;
  request = { ...fields, link: location.hash.slice(1) };
  if (ready) proceed();
  else if (status === "loading" || status === "waiting") setStatus("waiting");
  else start();
}

function show({ html, values, focus, top, link }) {
  request = null;
  byId("fault")?.remove();
  for (const [id, markup] of Object.entries(html)) byId(id).innerHTML = markup;
  for (const [name, value] of Object.entries(values)) byId("task").elements[name].value = value;
  if (link !== null) history.replaceState(null, "", `#${link}`);
  byId("link")?.setAttribute("hidden", "");
  // A table that is wider than a phone opens at the answer.
  for (const wide of document.querySelectorAll(".wide:has(.marked)")) {
    const marks = [...wide.querySelectorAll(".marked")].map((x) => x.getBoundingClientRect().right);
    wide.scrollLeft += Math.max(...marks) + 16 - wide.getBoundingClientRect().right;
  }
  byId(focus).focus({ preventScroll: true });
  const twoColumns = getComputedStyle(byId("result")).display === "contents";
  if (top && twoColumns) scrollTo(0, 0);
  else byId(top || focus).scrollIntoView({ block: top ? "start" : "nearest" });
}

function openLink() {
  if (!location.hash) return;
  byId("to-task").checked = true;
  byId("result").replaceChildren();
  if (document.body.dataset.status === "busy") commands.cancel();
  send({ action: "open" });
}

const commands = {
  retry: start,
  print: () => print(),
  cancel() {
    request = null;
    if (ready) start();
    else setStatus("loading");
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
  const fields = Object.fromEntries(new FormData(event.target, event.submitter));
  // The last task's answers must not outlive a new task that is cancelled.
  if (fields.action === "solve" && document.body.dataset.status !== "busy") {
    byId("result").replaceChildren();
    history.replaceState(null, "", "#");
  }
  send(fields);
});
document.addEventListener("click", ({ target }) => commands[target.dataset.do]?.(target));
document.addEventListener("keydown", ({ key, ctrlKey, metaKey, target }) => {
  if (key === "Escape" && request) commands.cancel();
  if (key === "Enter" && (ctrlKey || metaKey)) target.form?.querySelector(".main")?.click();
});
addEventListener("hashchange", openLink);
start();
openLink();

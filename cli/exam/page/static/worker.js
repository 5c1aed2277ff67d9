// Runs Stonefield's Python away from the page, so that a long search never freezes it.
// The first message says where the files are, and each later one is a request for `respond`.

const EMPTY_MODULE = Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0);
let respond;
let isForbidden = false; // by the host's content security policy

// `status` names the line of the page's status bar that says why, and `about` its file or host.
class Failure extends Error {
  constructor(status, about = "") {
    super(`${status} ${about}`);
    Object.assign(this, { status, about });
  }
}

// Checked code that does not compile is too new for this browser.
function report(error) {
  const isTooNew = ["SyntaxError", "CompileError", "LinkError"].includes(error?.name);
  const status = error instanceof Failure ? error.status : isTooNew ? "old" : "failed";
  postMessage({ failure: { status, about: error?.about, message: String(error) } });
}

// Pyodide waits for ever if its WebAssembly fails to start.
WebAssembly.instantiateStreaming = async (response, imports) => {
  try {
    return await WebAssembly.instantiate(await (await response).arrayBuffer(), imports);
  } catch (error) {
    report(error);
    throw error;
  }
};

// The browser checks `integrity` itself, also on plain http, where there is no crypto.subtle.
// It does not say why a download failed, so a second request finds that out.
async function download(address, integrity) {
  const ask = (options) => fetch(address, { referrerPolicy: "no-referrer", ...options });
  const bytes = await ask({ integrity })
    .then((response) => response.ok && response.arrayBuffer())
    .catch(() => null);
  if (bytes) return bytes;
  const head = await ask({ method: "HEAD" }).catch(() => null);
  const { host, pathname } = new URL(address);
  if (head) throw new Failure(head.ok ? "changed" : "missing", pathname.split("/").pop());
  await new Promise(setTimeout); // a violation is reported after its request has failed
  throw isForbidden ? new Failure("forbidden") : new Failure("offline", host);
}

function importBytes(bytes) {
  return import(URL.createObjectURL(new Blob([bytes], { type: "text/javascript" })));
}

// No code of Pyodide runs until all its files are checked, and it is then given only those bytes.
async function load({ pyodide, integrity, source }) {
  try {
    await Promise.all([WebAssembly.compile(EMPTY_MODULE), importBytes("")]);
  } catch {
    throw new Failure("forbidden");
  }
  const checked = new Map();
  const [archive] = await Promise.all([
    download(source),
    ...Object.entries(integrity).map(async ([name, hash]) => {
      checked.set(pyodide + name, await download(pyodide + name, hash));
    }),
  ]);
  self.fetch = async (address) => {
    const bytes = checked.get(String(address));
    return bytes ? new Response(bytes) : Response.error();
  };
  const [loader, runtime] = await Promise.all(
    ["pyodide.mjs", "pyodide.asm.mjs"].map((name) => importBytes(checked.get(pyodide + name))),
  );
  const python = await loader.loadPyodide({
    indexURL: pyodide,
    createPyodideModule: runtime.default,
  });
  checked.clear();
  try {
    python.unpackArchive(archive, "zip");
  } catch {
    throw new Failure("changed", "stonefield.zip");
  }
  const actions = python.pyimport("stonefield.cli.exam.page.app.actions");
  actions.warm_up();
  respond = actions.respond;
}

self.addEventListener("securitypolicyviolation", () => {
  isForbidden = true;
});
self.onunhandledrejection = ({ reason }) => report(reason);
self.onmessage = async ({ data }) => {
  if (respond) {
    postMessage({ reply: JSON.parse(respond(JSON.stringify(data))) });
  } else {
    await load(data);
    postMessage({ ready: true });
  }
};

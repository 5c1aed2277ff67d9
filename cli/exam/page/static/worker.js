// Runs Stonefield's Python away from the page, so that a long search never freezes it.
// The first message says where the files are, and each later one is a request for `respond`.

let respond;

// Pyodide waits for ever if its WebAssembly fails to start.
WebAssembly.instantiateStreaming = async (response, imports) => {
  try {
    return await WebAssembly.instantiate(await (await response).arrayBuffer(), imports);
  } catch (error) {
    postMessage({ failed: String(error) });
    throw error;
  }
};

// The browser checks `integrity` itself, also on plain http, where there is no crypto.subtle.
async function download(address, integrity) {
  const response = await fetch(address, { integrity, referrerPolicy: "no-referrer" });
  if (!response.ok) throw new Error(`${address}: ${response.status}`);
  return response.arrayBuffer();
}

function importBytes(bytes) {
  return import(URL.createObjectURL(new Blob([bytes], { type: "text/javascript" })));
}

// No code of Pyodide runs until all its files are checked, and it is then given only those bytes.
async function load({ pyodide, integrity, source }) {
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
  python.unpackArchive(archive, "zip");
  const actions = python.pyimport("stonefield.cli.exam.page.app.actions");
  actions.warm_up();
  respond = actions.respond;
}

self.onunhandledrejection = ({ reason }) => postMessage({ failed: String(reason) });
self.onmessage = async ({ data }) => {
  if (respond) {
    postMessage({ reply: JSON.parse(respond(JSON.stringify(data))) });
  } else {
    await load(data);
    postMessage({ ready: true });
  }
};

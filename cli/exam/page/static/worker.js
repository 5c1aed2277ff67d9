// Runs Stonefield's Python away from the page, so that a long search never freezes it.
// The first message says where the files are, and each later one is a request for `respond`.

let respond;

// Pyodide waits for ever if its WebAssembly fails to load, and it needs the host to know the type.
WebAssembly.instantiateStreaming = async (response, imports) => {
  try {
    return await WebAssembly.instantiate(await (await response).arrayBuffer(), imports);
  } catch (error) {
    postMessage({ failed: String(error) });
    throw error;
  }
};

async function load({ pyodide, suffix, source }) {
  const [loader, runtime, archive] = await Promise.all([
    import(`${pyodide}pyodide.${suffix}`),
    import(`${pyodide}pyodide.asm.${suffix}`),
    fetch(source).then((response) => response.arrayBuffer()),
  ]);
  const python = await loader.loadPyodide({
    indexURL: pyodide,
    createPyodideModule: runtime.default,
  });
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

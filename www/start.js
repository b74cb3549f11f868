// Starts the wasm module, on the page or in a worker. The bindings stand before this.
if (typeof document === "undefined") {
  self.onmessage = (event) => {
    wasm_bindgen.initSync({ module: event.data });
    wasm_bindgen.start_worker();
  };
} else {
  startPage(/** @type {HTMLScriptElement} */ (document.currentScript)).catch((error) => {
    document.documentElement.dataset.state = "error";
    document.getElementById("cannot-start")?.removeAttribute("hidden");
    throw error;
  });
}

/** @param {HTMLScriptElement} script */
async function startPage(script) {
  const inline = document.getElementById("wasm")?.textContent;
  const oneFile = new URL("sphereglass.html", script.src || location.href);
  // On disk or in a sandbox, a page may neither fetch the module nor start a worker by address.
  if (!inline && (self.origin === "null" || location.protocol === "file:")) {
    return location.replace(oneFile + location.search + location.hash);
  }
  const saved = document.getElementById("saved");
  saved?.remove();
  const pristine = inline && "<!doctype html>\n" + document.documentElement.outerHTML;
  // A frame shows nothing until its link has been read, and so no header that it would then drop.
  if (parent !== self) document.documentElement.dataset.embed = "figure";
  const source = async () => pristine || (await fetch(oneFile)).text();
  const bytes = inline
    ? Uint8Array.from(atob(inline), (character) => character.charCodeAt(0))
    : await (await fetch(new URL("sphereglass.wasm", script.src))).arrayBuffer();
  const module = await unpacked(await WebAssembly.compile(bytes));
  await wasm_bindgen({ module_or_path: module });
  const worker = script.src || URL.createObjectURL(new Blob([script.text], { type: "text/javascript" }));
  wasm_bindgen.start_page(module, worker, source, saved?.textContent);
}

/**
 * A full build is an unpacker (packing/src/exports.rs) that carries the playground's module.
 * @param {WebAssembly.Module} module
 */
async function unpacked(module) {
  const [packed] = WebAssembly.Module.customSections(module, "packed");
  if (!packed) return module;
  /** @type {any} */
  const unpacker = (await WebAssembly.instantiate(module)).exports;
  const input = unpacker.new_input(packed.byteLength);
  new Uint8Array(unpacker.memory.buffer).set(new Uint8Array(packed), unpacker.input_address(input));
  const walk = unpacker.start(input);
  // A message lets other tasks run. A timer would too, but hidden tabs hold timers back.
  const { port1, port2 } = new MessageChannel();
  let sliceStart = performance.now();
  while (unpacker.advance(walk)) {
    if (performance.now() < sliceStart + 10) continue;
    await new Promise((resume) => {
      port1.onmessage = resume;
      port2.postMessage(null);
    });
    sliceStart = performance.now();
  }
  port1.close();
  const [address, length] = [unpacker.output_address(walk), unpacker.output_length(walk)];
  return WebAssembly.compile(new Uint8Array(unpacker.memory.buffer, address, length));
}

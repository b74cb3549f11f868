// The generated bindings, which the build puts in front of www/start.js.
declare const wasm_bindgen: any;

//! Tests in wasm and in browsers.

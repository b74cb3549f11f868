//! In wasm, the library gives the bits that it gives natively.
#![cfg(target_arch = "wasm32")]

use serde_json::{Value, json};
use sphereglass::export::Json;
use sphereglass::link::Request;
use sphereglass::math::random::{Key, Stream};
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_dedicated_worker);

/// A checksum of enough draws to reach the rare branches of each sampler.
fn checksum(draw: fn(&mut Stream) -> u64) -> u64 {
    let mut stream = Key::new((1 << 53) - 1, "pinned").with(7).stream();
    (0..100_000).fold(0, |sum: u64, _| sum.rotate_left(5).wrapping_add(draw(&mut stream)))
}

/// The figures come from a native build on x86-64.
#[wasm_bindgen_test]
fn random_streams_keep_their_bits() {
    assert_eq!(checksum(|stream| stream.bits()), 0xc420_24e6_09eb_e480);
    assert_eq!(checksum(|stream| stream.uniform().to_bits()), 0xa6d8_0b47_47bd_8d2b);
    assert_eq!(checksum(|stream| stream.exponential().to_bits()), 0xdf0c_7703_220f_9878);
    assert_eq!(checksum(|stream| stream.normal().to_bits()), 0xbb9b_5d33_2610_5638);
    assert_eq!(checksum(|stream| stream.index(1_000_003) as u64), 0xbd5c_4f32_e847_6b3b);
}

/// `cargo xtask test wasm` runs `links.txt` on the command line, and passes the values in.
#[wasm_bindgen_test]
fn links_give_their_native_values() {
    let native: Value =
        serde_json::from_str(option_env!("SPHEREGLASS_NATIVE_VALUES").unwrap_or("{}")).unwrap();
    for link in include_str!("links.txt").lines() {
        let report = sphereglass::engine::run(link).unwrap();
        let result = json!(Json::result(&Request::parse(link).unwrap(), &report));
        assert_eq!(result["values"], native[link], "{link}");
    }
}

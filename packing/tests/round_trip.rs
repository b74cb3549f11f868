//! Whatever is packed unpacks to the same bytes, module or not.

use packing::{pack, unpack};
use rand_xoshiro::Xoshiro256Plus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

fn assert_round_trip(bytes: &[u8]) {
    assert_eq!(unpack(pack(bytes)), bytes);
}

/// A LEB128 number of three bytes.
fn length(value: usize) -> [u8; 3] {
    [value as u8 | 0x80, (value >> 7) as u8 | 0x80, (value >> 14) as u8]
}

/// A module's header, and a code section with one function that has no locals.
fn module(code: &[u8]) -> Vec<u8> {
    let function = [&length(code.len() + 1), &[0][..], code].concat();
    [b"\0asm\x01\0\0\0\x0a", &length(function.len() + 1)[..], &[1], &function].concat()
}

#[test]
fn any_code_survives() {
    let cases = if std::env::var_os("SPHEREGLASS_THOROUGH").is_some() { 3000 } else { 60 };
    let mut random = Xoshiro256Plus::seed_from_u64(1);
    for case in 0..cases {
        let mut code = vec![0; random.next_u32() as usize % 20_000];
        random.fill_bytes(&mut code);
        // Small bytes are the commonest opcodes, and end a number sooner.
        code.iter_mut().for_each(|byte| *byte >>= case % 3);
        assert_round_trip(&if case % 10 == 0 { code } else { module(&code) });
    }
}

#[test]
fn a_module_may_end_anywhere() {
    let whole =
        module(b"\x20\x00\x41\x80\x80\x40\x28\x02\x08\x0e\x01\x00\x00\x44\0\0\0\0\0\0\xf0\x3f");
    (0..=whole.len()).for_each(|end| assert_round_trip(&whole[..end]));
}

#[test]
fn one_byte_repeated_survives_and_shrinks() {
    for byte in [0x00, 0x02, 0x0b, 0x0e, 0x20, 0x7f, 0x80, 0xfd, 0xff] {
        let bytes = module(&[byte; 100_000]);
        assert_round_trip(&bytes);
        assert!(pack(&bytes).len() < 5000, "{byte} takes {}", pack(&bytes).len());
    }
}

#[test]
fn damage_causes_no_panic() {
    let bytes = module(&b"\x20\x01\x41\x10\x6a\x21\x02\x10\x07".repeat(50));
    let packed = pack(&bytes);
    // The last four bytes are the length.
    for place in 0..packed.len() - 4 {
        let mut damaged = packed.clone();
        damaged[place] ^= 0x55;
        assert_eq!(unpack(damaged).len(), bytes.len());
    }
}

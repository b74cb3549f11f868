//! Images as compressed bytes.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::Metadata;
use crate::figure::scene::Image;

/// The rows of an image as a zlib stream in PNG's layout, with its width and height in pixels.
/// `channels` is 3, or 4 to keep alpha.
///
/// Viewers blur small images whatever they are asked, so cells are repeated to the size on screen.
pub(super) fn compress(image: &Image, channels: usize) -> (Vec<u8>, [usize; 2]) {
    let repeats = |length: f64, cells: usize| match image.smooth {
        true => 1,
        false => (1.5 * length.min(1000.0) / cells as f64).ceil().max(1.0) as usize,
    };
    let [width, height] = image.rect.size();
    let (across, down) = (repeats(width, image.columns), repeats(height, image.rows()));
    let mut bytes = Vec::new();
    for row in image.pixels.chunks_exact(image.columns) {
        // PNG's filter 1 stores each pixel less its left neighbour.
        bytes.push(1);
        let mut left = [0; 4];
        for pixel in row {
            bytes.extend((0..channels).map(|channel| pixel[channel].wrapping_sub(left[channel])));
            bytes.resize(bytes.len() + channels * (across - 1), 0);
            left = *pixel;
        }
        // Filter 2 stores it less the one above.
        for _ in 1..down {
            bytes.push(2);
            bytes.resize(bytes.len() + channels * across * image.columns, 0);
        }
    }
    let size = [across * image.columns, down * image.rows()];
    (fdeflate::compress_to_vec(&bytes), size)
}

/// An image as a PNG file.
pub(super) fn png(image: &Image) -> Vec<u8> {
    let (data, size) = compress(image, 4);
    let [width, height] = size.map(|length| (length as u32).to_be_bytes());
    let eight_bit_rgba = [8, 6, 0, 0, 0];
    let header = [&width[..], &height, &eight_bit_rgba].concat();
    let chunks = [chunk(b"IHDR", &header), chunk(b"IDAT", &data), chunk(b"IEND", &[])];
    [&b"\x89PNG\r\n\x1a\n"[..], &chunks.concat()].concat()
}

/// A PNG data URL with the link and the version added as text chunks.
pub fn sign_png(data_url: &str, metadata: &Metadata) -> String {
    // The signature and header are 33 bytes, so base64 can be spliced after them.
    let splice = "data:image/png;base64,".len() + 44;
    let Some((head, tail)) = data_url.split_at_checked(splice) else { return data_url.into() };
    let mut chunks = chunk(b"iTXt", &[b"Source\0\0\0\0\0", metadata.link.as_bytes()].concat());
    let mut software = [b"Software\0sphereglass ", metadata.version.as_bytes()].concat();
    while !(chunks.len() + software.len()).is_multiple_of(3) {
        software.push(b' ');
    }
    chunks.extend(chunk(b"tEXt", &software));
    [head, &BASE64_STANDARD.encode(chunks), tail].concat()
}

fn chunk(name: &[u8], body: &[u8]) -> Vec<u8> {
    let content = [name, body].concat();
    [&(body.len() as u32).to_be_bytes(), &content[..], &crc32(&content).to_be_bytes()].concat()
}

/// Bit by bit, since the usual tables would add kilobytes to the page.
fn crc32(bytes: &[u8]) -> u32 {
    let shift = |crc: u32, _| (crc >> 1) ^ (0xedb8_8320 * (crc & 1));
    !bytes.iter().fold(!0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), shift))
}

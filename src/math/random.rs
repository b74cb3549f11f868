//! Named random streams that give the same bits on every target.

use std::sync::OnceLock;

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// The name of a stream: a seed, a purpose and any number of indices.
///
/// ```
/// use sphereglass::math::random::Key;
///
/// let sample = Key::new(1, "patterns").with(3);
/// assert_eq!(sample.stream().normal(), sample.stream().normal());
/// assert_ne!(sample.with(0).stream().normal(), sample.with(1).stream().normal());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key(u64);

impl Key {
    /// The root of all streams that serve `purpose` under `seed`.
    pub fn new(seed: u64, purpose: &str) -> Self {
        let named = purpose.bytes().fold(Self(0), |key, byte| key.with(byte.into()));
        named.with(seed)
    }

    /// The key one level down. The order of the indices matters.
    #[inline]
    #[must_use]
    pub fn with(self, index: u64) -> Self {
        Self(scramble(scramble(self.0) ^ index))
    }

    /// The stream of this name, from its start.
    #[inline]
    pub fn stream(self) -> Stream {
        Stream(Xoshiro256PlusPlus::seed_from_u64(self.0))
    }
}

/// One step of SplitMix64, a bijection in which every bit moves every other.
#[inline]
fn scramble(word: u64) -> u64 {
    let word = word.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let word = (word ^ (word >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let word = (word ^ (word >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ (word >> 31)
}

/// A sequence of random draws. The laws are written here because `rand_distr` differs in bits
/// between native code and wasm.
#[derive(Clone, Debug)]
pub struct Stream(Xoshiro256PlusPlus);

impl Stream {
    /// 64 fair bits.
    #[inline(always)]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Uniform on (0, 1), so that its logarithm is finite.
    #[inline(always)]
    pub fn uniform(&mut self) -> f64 {
        ((self.bits() >> 12) as i64 as f64 + 0.5) * f64::EPSILON
    }

    /// Uniform on `low..high`.
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.uniform()
    }

    /// Uniform on `0..count`.
    #[inline]
    pub fn index(&mut self, count: usize) -> usize {
        (self.uniform() * count as f64) as usize
    }

    /// Exponential with mean 1.
    pub fn exponential(&mut self) -> f64 {
        -libm::log(self.uniform())
    }

    /// Standard normal, by Marsaglia and Tsang's ziggurat.
    #[inline(always)]
    pub fn normal(&mut self) -> f64 {
        let edges = ziggurat_edges();
        loop {
            let bits = self.bits();
            let layer = usize::from(bits as u8);
            let x = ((bits as i64 >> 11) as f64 + 0.5) * f64::EPSILON * edges[layer];
            if x.abs() < edges[layer + 1] {
                return x;
            }
            if let Some(x) = self.normal_overhang(layer, x) {
                return x;
            }
        }
    }

    #[cold]
    fn normal_overhang(&mut self, layer: usize, x: f64) -> Option<f64> {
        if layer > 0 {
            let edges = ziggurat_edges();
            let height = self.between(bell(edges[layer]), bell(edges[layer + 1]));
            return (height < bell(x)).then_some(x);
        }
        loop {
            let excess = self.exponential() / TAIL_START;
            if 2.0 * self.exponential() > excess * excess {
                return Some((TAIL_START + excess).copysign(x));
            }
        }
    }

    /// Gamma with scale 1, by Marsaglia and Tsang's method. χ² with k degrees is `2 gamma(k/2)`.
    pub fn gamma(&mut self, shape: f64) -> f64 {
        if shape < 1.0 {
            return self.gamma(shape + 1.0) * libm::pow(self.uniform(), 1.0 / shape);
        }
        let centre = shape - 1.0 / 3.0;
        loop {
            let x = self.normal();
            let root = 1.0 + x / (9.0 * centre).sqrt();
            let cube = root * root * root;
            if cube > 0.0
                && -self.exponential() < 0.5 * x * x + centre * (1.0 - cube + libm::log(cube))
            {
                return centre * cube;
            }
        }
    }

    /// A uniform point on the sphere of radius √n in n dimensions.
    pub fn on_sphere(&mut self, n: usize) -> Vec<f64> {
        let mut point: Vec<f64> = (0..n).map(|_| self.normal()).collect();
        let scale = (n as f64 / point.iter().map(|x| x * x).sum::<f64>()).sqrt();
        point.iter_mut().for_each(|x| *x *= scale);
        point
    }
}

/// Where the tail starts for 256 layers of equal area.
const TAIL_START: f64 = 3.654_152_885_361_009;

fn bell(x: f64) -> f64 {
    libm::exp(-0.5 * x * x)
}

/// The half-widths of the layers, from the base, which includes the tail, to the top.
#[inline(always)]
fn ziggurat_edges() -> &'static [f64; 257] {
    static EDGES: OnceLock<[f64; 257]> = OnceLock::new();
    EDGES.get_or_init(|| {
        let tail = std::f64::consts::FRAC_PI_2.sqrt() * libm::erfc(TAIL_START / 2f64.sqrt());
        let area = TAIL_START * bell(TAIL_START) + tail;
        let mut edges = [0.0; 257];
        edges[0] = area / bell(TAIL_START);
        edges[1] = TAIL_START;
        for layer in 2..256 {
            let below = edges[layer - 1];
            edges[layer] = (-2.0 * libm::log(area / below + bell(below))).sqrt();
        }
        edges
    })
}

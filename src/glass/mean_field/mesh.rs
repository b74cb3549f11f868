//! The times at which the past is remembered.
//!
//! The solution varies on the scale of the distance to the nearer of the start and the present, so
//! blocks of time are merged in pairs as they recede from both. Their number grows as log t.

/// The full step, in ticks. The first steps are shorter, down to one tick.
pub(super) const FULL_STEP: u64 = 16;

/// A block is at most this fraction of its distance from the start and from the present.
pub(super) const BLOCKS_PER_OCTAVE: u64 = 3;

/// The ends of the blocks, in ticks.
pub(super) struct Mesh(Vec<u64>);

impl Mesh {
    pub fn new() -> Self {
        Self(vec![0])
    }

    /// Appends a block, and returns its start and its width.
    pub fn extend(&mut self) -> (u64, u64) {
        let now = self.0[self.0.len() - 1];
        let width = (1 << (now / BLOCKS_PER_OCTAVE).max(1).ilog2()).min(FULL_STEP);
        self.0.push(now + width);
        (now, width)
    }

    /// Merges two neighbouring blocks if any may be, and returns the first one's place.
    pub fn merge(&mut self) -> Option<usize> {
        let now = self.0[self.0.len() - 1];
        let place = self.0.windows(3).position(|ends| {
            let width = ends[2] - ends[0];
            let distance = (ends[0] + FULL_STEP).min(now - ends[2]);
            let halves = 2 * (ends[1] - ends[0]) == width && ends[0].is_multiple_of(width);
            halves && width * BLOCKS_PER_OCTAVE <= distance
        })?;
        self.0.remove(place + 1);
        Some(place)
    }
}

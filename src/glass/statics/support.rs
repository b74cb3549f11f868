//! A candidate for the support of the Parisi measure, and how it settles on the true one.

use super::TOLERANCE;
use super::chord::Chord;
use super::marginal::Marginal;
use crate::math::overlap::Piece;
use crate::math::tridiagonal;

/// The rounding error of ψ, at the highest degrees.
pub(super) const NOISE: f64 = 1e-13;

/// Ascending points from 0 to q_max, and what lies between each and the next.
#[derive(Clone, Debug)]
pub(super) struct Support {
    pub nodes: Vec<f64>,
    pub pieces: Vec<Piece>,
}

/// ψ at both ends of one piece.
pub(super) struct Ends {
    pub values: [f64; 2],
    /// −ψ′ = βm.
    pub descents: [f64; 2],
    /// The derivatives of each value by the lower and by the upper node.
    sensitivity: [[f64; 2]; 2],
}

/// Newton's equations for the nodes above 0.
struct Linearised {
    rows: Vec<[f64; 3]>,
    residuals: Vec<f64>,
}

enum Outcome {
    Continuous,
    /// The piece with this index keeps shrinking to nothing.
    Collapsed(usize),
    Lost,
}

impl Support {
    /// The support at β_s, where the new part appears at `overlap`.
    pub fn newborn(overlap: f64) -> Self {
        let piece = if overlap > 0.0 { Piece::Step } else { Piece::Full };
        Self { nodes: vec![0.0, overlap], pieces: vec![piece] }
    }

    /// The support of the minimiser at `temperature`, if it is within reach of this one.
    pub fn settle(&self, marginal: &Marginal, temperature: f64) -> Option<Self> {
        const MOST_REPAIRS: usize = 12;
        let mut support = self.clone();
        for _ in 0..MOST_REPAIRS {
            match support.make_continuous(marginal, temperature) {
                Outcome::Continuous if !support.repair(marginal, temperature) => {
                    return Some(support);
                }
                Outcome::Continuous => {}
                Outcome::Collapsed(index) => support.remove_piece(index),
                Outcome::Lost => return None,
            }
            support.join_intervals();
            if support.pieces.is_empty() {
                return None;
            }
        }
        None
    }

    pub fn width(&self, index: usize) -> f64 {
        self.nodes[index + 1] - self.nodes[index]
    }

    pub fn chord(&self, marginal: &Marginal, index: usize) -> Chord {
        Chord::across(marginal, self.nodes[index], self.nodes[index + 1])
    }

    pub fn ends(&self, marginal: &Marginal) -> Vec<Ends> {
        let ends = |(index, piece): (usize, &Piece)| {
            if *piece == Piece::Step {
                let chord = self.chord(marginal, index);
                let sensitivity = chord.sensitivity(marginal);
                return Ends { values: chord.ends, descents: [chord.descent; 2], sensitivity };
            }
            let nodes = [self.nodes[index], self.nodes[index + 1]];
            let descents = nodes.map(|q| marginal.descent(q));
            let sensitivity = [[-descents[0], 0.0], [0.0, -descents[1]]];
            Ends { values: nodes.map(|q| marginal.value(q)), descents, sensitivity }
        };
        self.pieces.iter().enumerate().map(ends).collect()
    }

    /// How far rounding may have moved the nodes.
    pub fn uncertainty(&self, marginal: &Marginal, temperature: f64) -> f64 {
        let rows = self.linearise(marginal, temperature).rows;
        let mut total = 0.0;
        for source in 0..rows.len() {
            let mut noise = vec![0.0; rows.len()];
            noise[source] = NOISE;
            total += largest(&tridiagonal::solve(&rows, &noise));
        }
        total.clamp(NOISE, 1.0)
    }

    /// The jumps of ψ at the inner nodes, and the miss of 1 − q_max = Tψ at the top, with their
    /// derivatives. That last form serves T = 0 too.
    fn linearise(&self, marginal: &Marginal, temperature: f64) -> Linearised {
        let ends = self.ends(marginal);
        let (mut rows, mut residuals) = (Vec::new(), Vec::new());
        for (i, below) in ends.iter().enumerate() {
            let [by_lower, by_own] = below.sensitivity[1];
            let Some(above) = ends.get(i + 1) else {
                rows.push([temperature * by_lower, temperature * by_own + 1.0, 0.0]);
                residuals.push(temperature * below.values[1] - (1.0 - self.nodes[i + 1]));
                break;
            };
            let jump = below.values[1] - above.values[0];
            let mut row = [by_lower, by_own - above.sensitivity[0][0], -above.sensitivity[0][1]];
            // A gap of no width meets an interval anywhere. Dividing the jump by the square of the
            // width removes that false root.
            if self.pieces[i] != self.pieces[i + 1] {
                let side = usize::from(self.pieces[i] == Piece::Full);
                let correction = 2.0 * jump / self.width(i + side);
                row[side] += correction;
                row[side + 1] -= correction;
            }
            rows.push(row);
            residuals.push(jump);
        }
        Linearised { rows, residuals }
    }

    /// The width of the narrower gap beside a node, or 1: rounding in ψ′ grows as its inverse.
    pub fn narrowest_gap_at(&self, node: usize) -> f64 {
        let beside = node.saturating_sub(1)..(node + 1).min(self.pieces.len());
        beside
            .filter(|&i| self.pieces[i] == Piece::Step)
            .fold(1.0, |least, i| least.min(self.width(i)))
    }

    /// Newton's method on the nodes, which keeps them in order.
    fn make_continuous(&mut self, marginal: &Marginal, temperature: f64) -> Outcome {
        const MOST_STEPS: usize = 40;
        const MOST_BLOCKED: usize = 6;
        let (mut was_close, mut blocked) = (false, 0);
        for _ in 0..MOST_STEPS {
            let Linearised { mut rows, mut residuals } = self.linearise(marginal, temperature);
            let close = residuals.iter().all(|residual| residual.abs() < 10.0 * NOISE);
            if close && was_close {
                return Outcome::Continuous;
            }
            was_close = close;
            for (i, (row, residual)) in rows.iter_mut().zip(&mut residuals).enumerate() {
                // An equation that holds, and whose slope is all rounding, leaves its node alone.
                if residual.abs() < NOISE && row[1].abs() * self.narrowest_gap_at(i + 1) < NOISE {
                    (*row, *residual) = ([0.0, 1.0, 0.0], 0.0);
                }
            }
            let mut retreat = tridiagonal::solve(&rows, &residuals);
            if !retreat.iter().all(|step| step.is_finite()) {
                return Outcome::Lost;
            }
            retreat.insert(0, 0.0);
            let top = self.pieces.len();
            retreat[top] = retreat[top].max(self.nodes[top] - 1.0);
            let (share, blocker) = self.safe_share(&retreat);
            if let Some(index) = blocker {
                blocked += 1;
                if close {
                    return Outcome::Continuous;
                } else if blocked == MOST_BLOCKED {
                    return Outcome::Collapsed(index);
                }
            }
            for (node, step) in self.nodes.iter_mut().zip(retreat) {
                *node = (*node - share * step).min(1.0);
            }
        }
        Outcome::Lost
    }

    /// The share of a step that leaves every piece some width, and the piece that limits it.
    fn safe_share(&self, retreat: &[f64]) -> (f64, Option<usize>) {
        let mut limit = (1.0, None);
        for index in 0..self.pieces.len() {
            let (shrinkage, room) = (retreat[index + 1] - retreat[index], 0.8 * self.width(index));
            if limit.0 * shrinkage > room {
                limit = (room / shrinkage, Some(index));
            }
        }
        limit
    }

    /// Changes the pieces to mend the first failure of the optimality condition. `false` means
    /// that there is none, and is the certificate.
    fn repair(&mut self, marginal: &Marginal, temperature: f64) -> bool {
        let ends = self.ends(marginal);
        self.drop_negative_atom(&ends, temperature)
            || self.match_curvature(marginal)
            || self.spread_unstable_atom(marginal, &ends)
            || self.fill_dip(marginal, &ends, temperature)
    }

    /// m must not fall at a node.
    fn drop_negative_atom(&mut self, ends: &[Ends], temperature: f64) -> bool {
        let falls = |&below: &usize| {
            let next = ends.get(below + 1).map_or(1.0 / temperature, |above| above.descents[0]);
            ends[below].descents[1] - next > TOLERANCE + NOISE / self.narrowest_gap_at(below + 1)
        };
        let Some(below) = (0..ends.len()).find(falls) else { return false };
        self.nodes.remove(below + 1);
        // Of a gap and an interval, the gap stays; at the top, the last piece goes.
        let keeps_lower = below + 1 < ends.len() && self.pieces[below] == Piece::Step;
        self.pieces.remove(below + usize::from(keeps_lower));
        true
    }

    /// m must not fall within an interval, so φ is concave there; and a gap needs a convex place.
    fn match_curvature(&mut self, marginal: &Marginal) -> bool {
        /// Over so short an overrun of an inflection, the fall of m is lost in rounding.
        const NEGLIGIBLE: f64 = 1e-7;
        for index in 0..self.pieces.len() {
            let (low, high) = (self.nodes[index], self.nodes[index + 1]);
            let mut convex = marginal.convex_within(low, high);
            let matters =
                |&[from, to]: &[f64; 2]| to - from > NEGLIGIBLE * high || to - from == high - low;
            if self.pieces[index] == Piece::Step {
                if convex.next().is_none() {
                    self.pieces[index] = Piece::Full;
                    return true;
                }
            } else if let Some([from, to]) = convex.find(matters) {
                // A young gap overhangs its convex part by two thirds of that part's width.
                let overhang = (to - from) / 1.5;
                self.pieces[index] = Piece::Step;
                if to + overhang < high {
                    self.nodes.insert(index + 1, to + overhang);
                    self.pieces.insert(index + 1, Piece::Full);
                }
                if from - overhang > low {
                    self.nodes.insert(index + 1, from - overhang);
                    self.pieces.insert(index, Piece::Full);
                }
                return true;
            }
        }
        false
    }

    /// g″ must not be negative at an atom: such an atom spreads into an interval.
    fn spread_unstable_atom(&mut self, marginal: &Marginal, ends: &[Ends]) -> bool {
        let unstable = |&node: &usize| {
            let psi = if node == 0 { ends[0].values[0] } else { ends[node - 1].values[1] };
            marginal.curvature(self.nodes[node]) * psi * psi > 1.0 + 10.0 * TOLERANCE
        };
        let Some(node) = (0..self.nodes.len()).find(unstable) else { return false };
        self.nodes.insert(node, self.nodes[node]);
        self.pieces.insert(node, Piece::Full);
        true
    }

    /// g must not be negative off the support: its deepest dip gains an atom.
    fn fill_dip(&mut self, marginal: &Marginal, ends: &[Ends], temperature: f64) -> bool {
        let top = self.pieces.len();
        for index in 0..=top {
            let chord = match self.pieces.get(index) {
                Some(Piece::Full) => continue,
                Some(Piece::Step) => self.chord(marginal, index),
                None => Chord::above(self.nodes[top], ends[top - 1].values[1], 1.0 / temperature),
            };
            if let Some((q, _)) = chord.deepest_dip(marginal).filter(|dip| dip.1 > TOLERANCE) {
                self.nodes.insert(index + 1, q);
                self.pieces.insert(index, Piece::Step);
                return true;
            }
        }
        false
    }

    fn remove_piece(&mut self, index: usize) {
        self.pieces.remove(index);
        self.nodes.remove(index.max(1));
    }

    fn join_intervals(&mut self) {
        while let Some(index) = self.pieces.windows(2).position(|pair| pair == [Piece::Full; 2]) {
            self.remove_piece(index + 1);
        }
    }
}

fn largest(values: &[f64]) -> f64 {
    values.iter().fold(0.0, |most, x| if x.is_nan() { f64::INFINITY } else { most.max(x.abs()) })
}

//! The Witten Laplacian −Δ + β²|∇H|²/4 − βΔH/2 on the unit sphere, in spherical harmonics.
//!
//! It acts on ψ = f exp(−βH/2) as −N L of (11) acts on f.

use super::harmonics::{Harmonics, Node, Sector, quadrature};
use crate::glass::critical::{Field, Jet};
use crate::math::linear::{add_scaled, dot, entrywise, products};

/// The operator on the harmonics of one sector up to a cut-off.
pub(super) struct Witten {
    pub cutoff: usize,
    pub harmonics: Harmonics,
    /// The eigenvalue of −Δ for each harmonic.
    pub laplacian: Vec<f64>,
    /// A typical size of the potential.
    pub height: f64,
    sector: Sector,
    nodes: Vec<Vec<Node>>,
    potential: Vec<f64>,
    /// For each angle, on the grid: the component of β∇H/2, and the radians per unit of length.
    drift: Vec<Vec<f64>>,
    metric: Vec<Vec<f64>>,
}

impl Witten {
    /// The operator without its potential, which [`Self::sample`] fills in.
    pub fn new(field: &Field, sector: Sector, cutoff: usize) -> Self {
        let n = field.n();
        let nodes = quadrature(n, cutoff + field.degree(), sector);
        let harmonics = Harmonics::new(&nodes, cutoff, sector, None);
        Self {
            laplacian: harmonics.degrees.iter().map(|&l| (l * (l + n - 2)) as f64).collect(),
            cutoff,
            harmonics,
            height: n as f64,
            sector,
            nodes,
            potential: Vec::new(),
            drift: vec![Vec::new(); n - 1],
            metric: vec![Vec::new(); n - 1],
        }
    }

    /// Samples the field on some more of the grid, unless all of it is done.
    pub fn sample(&mut self, field: &Field, beta: f64) -> bool {
        let size: usize = self.nodes.iter().map(Vec::len).product();
        let (first, n, mut jet) = (self.potential.len(), field.n(), Jet::default());
        for place in first..size.min(first + 1 + 5_000_000 / field.cost()) {
            // Each angle turns the point towards one more axis, and adds a tangent.
            let (mut point, mut tangents) = ([0.0; 4], [[0.0; 4]; 3]);
            let (mut radii, mut rest) = ([1.0; 3], place);
            point[0] = 1.0;
            for (angle, nodes) in self.nodes.iter().enumerate() {
                let Node { sine, cosine, .. } = nodes[rest % nodes.len()];
                rest /= nodes.len();
                tangents[angle] = point.map(|x| cosine * x);
                point = point.map(|x| sine * x);
                (point[angle + 1], tangents[angle][angle + 1]) = (cosine, -sine);
                radii[..angle].iter_mut().for_each(|radius| *radius *= sine);
            }
            field.expand(&point[..n], &mut jet);
            let gradient = jet.ambient(&jet.gradient);
            let trace: f64 = jet.hessian.iter().step_by(n).sum();
            let potential = beta * (beta * dot(&gradient, &gradient) / 4.0 - trace / 2.0);
            self.potential.push(potential);
            self.height += potential.abs() / size as f64;
            for angle in 0..n - 1 {
                self.drift[angle].push(beta / 2.0 * dot(&gradient, &tangents[angle]));
                self.metric[angle].push(1.0 / radii[angle]);
            }
        }
        first < size
    }

    /// The operator times `vector`.
    pub fn apply(&self, vector: &[f64]) -> Vec<f64> {
        let values = entrywise(&self.harmonics.synthesise(vector), &self.potential);
        let mut image = self.harmonics.analyse(values);
        add_scaled(&mut image, 1.0, &entrywise(vector, &self.laplacian));
        image
    }

    /// The operator's matrix on `vectors`, as products of their twisted gradients ∇ψ + ψβ∇H/2.
    /// No large terms cancel in these, so they resolve eigenvalues far below rounding error.
    pub fn dirichlet_form(&self, vectors: &[Vec<f64>]) -> Vec<f64> {
        let mut form = vec![0.0; vectors.len() * vectors.len()];
        for (angle, (drift, metric)) in self.drift.iter().zip(&self.metric).enumerate() {
            let slopes = Harmonics::new(&self.nodes, self.cutoff, self.sector, Some(angle));
            let twisted = |vector: &Vec<f64>| {
                let mut component = entrywise(&slopes.synthesise(vector), metric);
                let values = self.harmonics.synthesise(vector);
                add_scaled(&mut component, 1.0, &entrywise(&values, drift));
                component
            };
            let components: Vec<_> = vectors.iter().map(twisted).collect();
            add_scaled(&mut form, 1.0, &products(&components, &components));
        }
        form
    }
}

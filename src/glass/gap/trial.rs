//! An odd test function like (52), at N = 3, and its Rayleigh quotient in (12).
//!
//! It is +χ(H) on the ground state's component of {H < level}, −χ(H) on the antipodal component,
//! and 0 elsewhere. χ rises smoothly from 0 at the level to 1 at a depth of 3/β, or at the bottom.

use crate::glass::critical::Field;
use crate::glass::surface::Chart;
use crate::math::linear::dot;

/// The test functions of one even Hamiltonian.
pub struct TestFunctions {
    /// H over the sphere.
    pub energies: Chart,
    /// |∇H|² on the unit sphere.
    slopes: Chart,
    ground_cell: usize,
    ground_energy: f64,
}

impl TestFunctions {
    /// For a field with N = 3 and its ground state.
    pub fn new(field: &Field, ground_state: &[f64], rows: usize) -> Self {
        let energies = Chart::of_field(field, rows);
        let slope = |point: [f64; 3]| {
            let gradient = field.jet(&point).gradient;
            dot(&gradient, &gradient)
        };
        Self {
            slopes: Chart::of_polynomial(rows, 2 * field.degree(), &slope),
            ground_cell: energies.cell(ground_state),
            ground_energy: field.jet(ground_state).value,
            energies,
        }
    }

    /// The Rayleigh quotient for a `level` below the gate. It bounds the odd gap from above.
    pub fn quotient(&self, beta: f64, level: f64) -> f64 {
        let (mut energy, mut mass) = (0.0, 0.0);
        let areas = self.energies.areas();
        for cell in self.energies.flood(self.ground_cell, level) {
            let height = self.energies.values[cell];
            let weight = areas[cell / (2 * self.energies.rows)]
                * libm::exp(beta * (self.ground_energy - height));
            let [value, slope] = self.profile(beta, level, height);
            energy += weight * slope * slope * self.slopes.values[cell];
            mass += weight * value * value;
        }
        energy / (3.0 * mass)
    }

    /// The function over the sphere.
    pub fn chart(&self, beta: f64, level: f64) -> Chart {
        let mut chart =
            Chart { rows: self.energies.rows, values: vec![0.0; self.slopes.values.len()] };
        for cell in self.energies.flood(self.ground_cell, level) {
            let [value, _] = self.profile(beta, level, self.energies.values[cell]);
            chart.values[cell] = value;
            chart.values[self.energies.antipode(cell)] = -value;
        }
        chart
    }

    /// χ at `height`, and its slope.
    fn profile(&self, beta: f64, level: f64, height: f64) -> [f64; 2] {
        let width = (level - self.ground_energy).min(3.0 / beta);
        let depth = ((level - height) / width).min(1.0);
        [depth * depth * (3.0 - 2.0 * depth), 6.0 * depth * (1.0 - depth) / width]
    }
}

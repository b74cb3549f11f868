//! The Eyring–Kramers chain: jumps between minima, through index-one saddles.

use std::f64::consts::TAU;

use crate::glass::critical::Census;
use crate::math::linear::{
    add_scaled, combination, dot, eigen, entrywise, extend_basis, products, scaled,
};
use crate::math::random::Key;
use crate::math::statistics::{log_sum_exp, order};

/// The most minima of a chain. Its time grows with their cube.
pub const MAX_MINIMA: usize = 512;

/// The logarithm of the gap of the chain whose rate from a minimum m through a saddle z is
/// (βα_z/2π) √(det Q_m/|det Q_z|) exp(−β(H_z − H_m)). `None` at β = 0, or unless there are from 2
/// to [`MAX_MINIMA`] minima, all connected.
///
/// The gap is one over the top eigenvalue of the chain's Green function. That is built by
/// eliminating minima with sums of positive terms alone, so no digits cancel however cold it is.
pub fn log_eyring_kramers(census: &Census, beta: f64) -> Option<f64> {
    let minima = census.minima();
    let log_mass = |&m: &usize| -beta * census.points[m].energy - census.points[m].log_det / 2.0;
    let log_masses: Vec<f64> = minima.iter().map(log_mass).collect();
    // The lightest go first, and the heaviest stays as the ground.
    let (sequence, size) = (order(&log_masses), minima.len());
    if !(2..=MAX_MINIMA).contains(&size) || beta <= 0.0 {
        return None;
    }
    let mut rank = vec![0; census.points.len()];
    sequence.iter().enumerate().for_each(|(place, &m)| rank[minima[m]] = place);
    let mut links = vec![vec![f64::NEG_INFINITY; size]; size];
    let join = |link: &mut f64, more: f64| *link = log_sum_exp(&[*link, more]);
    for (saddle, [a, b]) in census.edges(f64::INFINITY) {
        let conductance = libm::log(beta / TAU) + census.points[saddle].log_weight(beta);
        join(&mut links[rank[a].min(rank[b])][rank[a].max(rank[b])], conductance);
    }

    // The Green function is Σ_k h_k h_kᵀ/d_k, with d_k the conductance out of minimum k when its
    // turn comes, and h_k the chance to meet k before any later minimum.
    let mut hits: Vec<Vec<f64>> = vec![vec![0.0; size]; size];
    let mut log_times = Vec::new();
    for k in 0..size - 1 {
        let (earlier, later) = links.split_at_mut(k + 1);
        let (exits, outflow) = (&earlier[k], log_sum_exp(&earlier[k][k + 1..]));
        if !outflow.is_finite() {
            return None;
        }
        hits[k][k] = 1.0;
        let hit = hits[k].clone();
        for i in (k + 1..size).filter(|&i| exits[i].is_finite()) {
            add_scaled(&mut hits[i], libm::exp(exits[i] - outflow), &hit);
            for j in (i + 1..size).filter(|&j| exits[j].is_finite()) {
                join(&mut later[i - k - 1][j], exits[i] + exits[j] - outflow);
            }
        }
        log_times.push(log_masses[sequence[k]] - outflow);
    }

    // In the norm of the stationary law, with the constant function projected out.
    let root_masses = |log_unit: f64| -> Vec<f64> {
        sequence.iter().map(|&m| libm::exp(((log_masses[m] - log_unit) / 2.0).min(0.0))).collect()
    };
    let (constant, longest) = (root_masses(log_sum_exp(&log_masses)), log_sum_exp(&log_times));
    let mut columns = Vec::new();
    for (k, log_time) in log_times.iter().enumerate() {
        let mut column = entrywise(&hits[k], &root_masses(log_masses[sequence[k]]));
        let mean = dot(&column, &constant);
        add_scaled(&mut column, -mean, &constant);
        columns.push(scaled(libm::exp((log_time - longest) / 2.0), &column));
    }
    Some(-longest - libm::log(top_eigenvalue(&columns)))
}

/// The top eigenvalue of Σ ccᵀ over the `columns`, in a Krylov space. The spectrum of a Green
/// function falls off fast, so a few dozen vectors give every digit.
fn top_eigenvalue(columns: &[Vec<f64>]) -> f64 {
    let (mut basis, mut images) = (Vec::new(), Vec::new());
    let mut next = Key::new(0, "chain").stream().on_sphere(columns[0].len());
    while basis.len() < 64 && extend_basis(&mut basis, next) {
        let weights: Vec<f64> =
            columns.iter().map(|column| dot(column, &basis[images.len()])).collect();
        next = combination(&weights, columns);
        images.push(next.clone());
    }
    eigen(products(&basis, &images), basis.len()).values[basis.len() - 1]
}

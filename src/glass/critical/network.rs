//! The handle graph: minima joined by index-one saddles, and how its sublevel sets merge.
//!
//! Vertices and edges are both named by their places in the [`Census`].

use super::census::Census;

/// Energies that agree to this share of their range are one level, as a symmetry makes them.
const SAME_LEVEL: f64 = 1e-11;

/// Two wells that become one as the level rises through a saddle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Merger {
    pub saddle: usize,
    /// The deepest minimum of the deeper well, and that of the shallower.
    pub deeper: usize,
    pub shallower: usize,
}

impl Census {
    /// The places of the minima, the ground state first.
    pub fn minima(&self) -> Vec<usize> {
        (0..self.points.len()).filter(|&i| self.points[i].index == 0).collect()
    }

    /// The saddles at or below `level`, ascending, each with the two minima that it joins.
    pub fn edges(&self, level: f64) -> Vec<(usize, [usize; 2])> {
        let low = self.points.iter().take_while(|point| point.energy <= level);
        low.enumerate().filter_map(|(place, point)| Some((place, point.ends?))).collect()
    }

    /// The mergers in ascending order, which make up the disconnectivity tree (Kruskal's method).
    pub fn mergers(&self) -> Vec<Merger> {
        let mut parent: Vec<usize> = (0..self.points.len()).collect();
        let mut mergers = Vec::new();
        for (saddle, ends) in self.edges(f64::INFINITY) {
            let [a, b] = ends.map(|mut minimum| {
                while parent[minimum] != minimum {
                    minimum = parent[minimum];
                }
                minimum
            });
            if a != b {
                parent[a.max(b)] = a.min(b);
                mergers.push(Merger { saddle, deeper: a.min(b), shallower: a.max(b) });
            }
        }
        mergers
    }

    /// The limit of −log(γ)/β: the largest barrier from any other minimum to one ground state.
    pub fn arrhenius_exponent(&self) -> f64 {
        let barrier = |m: &Merger| self.points[m.saddle].energy - self.points[m.shallower].energy;
        self.mergers().iter().map(barrier).fold(0.0, f64::max)
    }

    /// A ground state and its antipode, if H is even.
    pub fn ground_states(&self) -> Option<[usize; 2]> {
        let ground = *self.minima().first()?;
        Some([ground, self.points[ground].antipode?])
    }

    /// The saddles along an optimal path from a ground state to its antipode: the path in the
    /// minimum spanning tree, every stretch of which is optimal too.
    pub fn optimal_path(&self) -> Option<Vec<usize>> {
        let [ground, antipode] = self.ground_states()?;
        let ends = |m: &Merger| Some((m.saddle, self.points[m.saddle].ends?));
        let tree: Vec<_> = self.mergers().iter().filter_map(ends).collect();
        let reached_by = self.reach(antipode, &tree);
        let (mut path, mut here) = (Vec::new(), ground);
        while here != antipode {
            let (saddle, previous) = reached_by[here]?;
            path.push(saddle);
            here = previous;
        }
        Some(path)
    }

    /// The highest saddle on the optimal path. Its energy is the gate height H† of (40).
    pub fn gate(&self) -> Option<usize> {
        self.optimal_path()?.into_iter().max()
    }

    /// An inclusion-minimal set of saddles that cuts a ground state from its antipode, in the graph
    /// of the saddles up to `level` or up to the gate. At the gate it is that of Proposition 16.
    pub fn minimal_cut(&self, level: f64) -> Option<Vec<usize>> {
        let [ground, antipode] = self.ground_states()?;
        let gate = self.points[self.gate()?].energy;
        let slack = SAME_LEVEL * (gate.abs() + self.points[ground].energy.abs());
        let near = self.reach(ground, &self.edges(gate - slack));
        let edges = self.edges(level.max(gate) + slack);
        let mut outside = edges.clone();
        outside.retain(|&(_, [a, b])| near[a].is_none() && near[b].is_none());
        let far = self.reach(antipode, &outside);
        let crossing = edges.iter().filter(|&&(_, [a, b])| far[a].is_some() != far[b].is_some());
        Some(crossing.map(|edge| edge.0).collect())
    }

    /// For each minimum that `edges` connect to `source`, the saddle and minimum before it.
    fn reach(&self, source: usize, edges: &[(usize, [usize; 2])]) -> Vec<Option<(usize, usize)>> {
        let mut reached_by = vec![None; self.points.len()];
        reached_by[source] = Some((source, source));
        let mut growing = true;
        while std::mem::take(&mut growing) {
            for &(saddle, [a, b]) in edges {
                if reached_by[a].is_some() != reached_by[b].is_some() {
                    let (from, to) = if reached_by[a].is_some() { (a, b) } else { (b, a) };
                    (reached_by[to], growing) = (Some((saddle, from)), true);
                }
            }
        }
        reached_by
    }
}

//! The steps at which a run is recorded. Their number grows only as the logarithm of its length.

use serde::{Deserialize, Serialize};

/// The parts into which the last quarter is cut, for the error of its mean over time.
const LATE_PARTS: usize = 5;

/// The length of a run and its waiting times, in steps.
#[derive(Clone, Serialize, Deserialize)]
pub struct Schedule {
    pub steps: usize,
    pub waits: Vec<usize>,
}

impl Schedule {
    /// Where the energy is reported, from step 0 to the last.
    pub fn rows(&self) -> Vec<usize> {
        spread(self.steps, 8, 50)
    }

    /// The ends of the windows, one around each row, over which the simulated energy is averaged.
    pub fn window_ends(&self) -> Vec<usize> {
        let rows = self.rows();
        let between = rows.windows(2).map(|pair| pair[0] + (pair[1] - pair[0]) / 2 + 1);
        between.chain([self.steps]).collect()
    }

    /// The first step of the last quarter, then the ends of its parts.
    pub fn late_ends(&self) -> Vec<usize> {
        let length = self.steps.div_ceil(4);
        let parts = LATE_PARTS.min(length);
        (0..=parts).map(|part| self.steps - length + length * part / parts).collect()
    }

    /// The steps at which the overlap with the state at step `wait` is taken.
    pub fn after(&self, wait: usize) -> Vec<usize> {
        spread(self.steps - wait, 5, 25).into_iter().map(|lag| wait + lag).collect()
    }
}

/// 0, 1, 2… up to `last`, each gap at most one part in `growth` of its start and in `parts` of all.
fn spread(last: usize, growth: usize, parts: usize) -> Vec<usize> {
    let (mut marks, mut mark) = (Vec::new(), 0);
    loop {
        let gap = (mark / growth).min(last / parts).max(1);
        if mark + gap / 2 >= last {
            marks.push(last);
            return marks;
        }
        marks.push(mark);
        mark += gap;
    }
}

/// Several ascending lists of steps, walked through together.
pub struct Agenda {
    lists: Vec<Vec<usize>>,
    done: Vec<usize>,
}

impl Agenda {
    /// The given lists, followed by one for each wait of the schedule.
    pub fn new(mut lists: Vec<Vec<usize>>, schedule: &Schedule) -> Self {
        lists.extend(schedule.waits.iter().map(|&wait| schedule.after(wait)));
        Self { done: vec![0; lists.len()], lists }
    }

    /// The earliest step that is left, and its list.
    pub fn pop(&mut self) -> Option<(usize, usize)> {
        let next = |list: usize| Some((*self.lists[list].get(self.done[list])?, list));
        let (step, list) = (0..self.lists.len()).filter_map(next).min()?;
        self.done[list] += 1;
        Some((step, list))
    }
}

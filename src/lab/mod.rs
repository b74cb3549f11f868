//! What a lab is written against.
//!
//! A [`Lab`] is declared once. Controls, links, validation, sweeps, help and the manual's tables
//! all derive from the declaration. Its one function is replayed whenever results arrive: it asks
//! the [`Run`] for [`Job`]s, and writes what it can into the [`Report`].
//!
//! ```
//! use serde::{Deserialize, Serialize};
//! use sphereglass::lab::*;
//!
//! #[derive(Serialize, Deserialize)]
//! struct Square(f64);
//!
//! impl Job for Square {
//!     const NAME: &'static str = "square";
//!     type Output = f64;
//!
//!     async fn run(self, pace: Pace<f64>) -> Result<f64, Refusal> {
//!         pace.tick(0.5).await;
//!         Ok(self.0 * self.0)
//!     }
//! }
//!
//! static POWERS: Lab = Lab {
//!     name: "powers",
//!     title: "Fourth powers",
//!     group: Group::GlassTheory,
//!     summary: "Squares a number twice.",
//!     parameters: &[Parameter::real("beta", "β", "The base", "2").range(0.0, 100.0)],
//!     values: &[Quantity::new("fourth", "β^{4}", "The fourth power").key().plotted()],
//!     figures: &[],
//!     presets: &[Preset { title: "Against β", link: "beta=0..3:31" }],
//!     jobs: &[JobKind::of::<Square>()],
//!     run: |params, run| {
//!         let square = run.get(&Square(params.real("beta")))?;
//!         let fourth = run.get(&Square(*square))?;
//!         run.report.value("fourth", *fourth);
//!         Ok(())
//!     },
//! };
//! ```

mod job;
mod parameter;
mod params;
mod refusal;
mod report;
mod run;
mod store;

pub use job::{GiveWay, Job, JobKind, Order, Pace, Task};
pub use parameter::{Kind, Numeric, Parameter};
pub use params::{Params, Setting};
pub use refusal::Refusal;
pub use report::{Action, Column, Motion, Report, Table, Value};
pub use run::{Demand, Feed, Flow, Halt, Run, Work};
pub use store::{Digest, Progress, Store, Update};

/// A lab's whole declaration.
pub struct Lab {
    /// The value of `lab` in a link.
    pub name: &'static str,
    /// A word or two, for the navigation.
    pub title: &'static str,
    pub group: Group,
    /// One sentence.
    pub summary: &'static str,
    /// In the order of the controls and of the link.
    pub parameters: &'static [Parameter],
    /// Every entry of the report's `values`, in the order in which they are listed.
    pub values: &'static [Quantity],
    /// The first is the default.
    pub figures: &'static [FigureName],
    pub presets: &'static [Preset],
    /// Every kind of job that `run` may ask for.
    pub jobs: &'static [JobKind],
    /// Pure and cheap: it runs on the page's main thread, again and again.
    pub run: fn(&Params, &mut Run) -> Flow,
}

impl Lab {
    pub fn parameter(&self, name: &str) -> Option<&'static Parameter> {
        self.parameters.iter().find(|parameter| parameter.name == name)
    }

    pub fn quantity(&self, name: &str) -> Option<&'static Quantity> {
        self.values.iter().find(|quantity| quantity.name == name)
    }
}

/// Where a lab stands in the navigation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    GlassTheory,
    SmallGlass,
    Perceptron,
}

impl Group {
    pub const ALL: [Self; 3] = [Self::GlassTheory, Self::SmallGlass, Self::Perceptron];

    pub fn title(self) -> &'static str {
        match self {
            Self::GlassTheory => "Glass theory",
            Self::SmallGlass => "Glass at small N",
            Self::Perceptron => "Perceptron",
        }
    }
}

/// A named value of a lab's result.
#[derive(Clone, Copy)]
pub struct Quantity {
    pub name: &'static str,
    /// In the markup of figure labels: `E_{1}`.
    pub symbol: &'static str,
    /// A few words, in the same markup.
    pub meaning: &'static str,
    pub key: bool,
    pub plotted: bool,
}

impl Quantity {
    pub const fn new(name: &'static str, symbol: &'static str, meaning: &'static str) -> Self {
        Self { name, symbol, meaning, key: false, plotted: false }
    }

    /// Shows it among the key numbers above the figures; about four to six per lab.
    pub const fn key(mut self) -> Self {
        self.key = true;
        self
    }

    /// Draws it in a sweep's first figure, on one axis with the other plotted numbers. A map shows
    /// the first plotted value that is a text or a boolean, or else the first number.
    pub const fn plotted(mut self) -> Self {
        self.plotted = true;
        self
    }
}

/// A figure that a lab offers.
#[derive(Clone, Copy)]
pub struct FigureName {
    /// The value of `figure` in a link.
    pub name: &'static str,
    /// In the markup of figure labels.
    pub title: &'static str,
    /// Whether the lab opens on it. At most three do.
    pub opens: bool,
}

impl FigureName {
    /// A figure that the lab opens on.
    pub const fn opening(name: &'static str, title: &'static str) -> Self {
        Self { name, title, opens: true }
    }

    /// A figure that is a click away.
    pub const fn extra(name: &'static str, title: &'static str) -> Self {
        Self { name, title, opens: false }
    }
}

/// A setting worth a look.
#[derive(Clone, Copy)]
pub struct Preset {
    pub title: &'static str,
    /// A query without `lab`, such as `xi=x^3&beta=1..4:20&figure=energy`.
    pub link: &'static str,
}

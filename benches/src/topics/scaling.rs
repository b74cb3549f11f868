//! Every lab at its default, at ten times that work and at an odd size, through both interfaces.

use anyhow::Result;

use crate::{Bench, Case};

pub const CASES: &[Case] = &[("labs", labs)];

/// A lab, settings with about ten times the work of its default, and settings of no round size.
const SIZES: [(&str, &str, &str); 14] = [
    ("rates", "u=-2..-1:10", "xi=x^3+0.37x^17+0.011x^199"),
    ("statics", "beta=2..20:10", "xi=x^2+0.37x^17+0.011x^199&beta=777"),
    ("bounds", "beta=1e3..1e4:10", "xi=x^4+0.37x^18+0.011x^198&beta=777"),
    ("hessian", "n=2000", "n=997&samples=131"),
    ("landscape", "xi=x^12", "xi=x^3+0.37x^23"),
    ("saddles", "samples=80", "xi=x^3+x^5&n=7&samples=11"),
    ("gap", "beta=2..6:10", "xi=x^3+x^4&n=4&beta=1.3"),
    ("langevin", "steps=100000", "xi=x^3+x^5&n=23&steps=7777&samples=3&histories=5"),
    ("escape", "samples=1200", "xi=x^3&n=7;11&samples=37"),
    ("arrest", "samples=40", "xi=x^3+x^4&n=29&samples=3&steps=7777"),
    ("perceptron", "beta=10..20:10", "phi=cos(2.3x)-0.3abs(x-0.7)&alpha=3.7&beta=7.7&rsb=13"),
    ("capacity", "kappa=-2..-0.2:10", "kappa=-4.37"),
    ("sampling", "samples=1500&effort=4", "n=37&alpha=1.3&samples=17"),
    ("cascade", "samples=100000", "trial=0.13:0.37;0.41:0.29;0.83:0.34&n=97&samples=777"),
];

fn labs(bench: &Bench) -> Result<()> {
    for (lab, tenfold, odd) in SIZES {
        for (size, settings) in [("default", ""), ("ten times", tenfold), ("odd", odd)] {
            let link = format!("lab={lab}&{settings}");
            let (page, native) = (bench.in_chromium(&link, 2)?, bench.on_command_line(&link, 2)?);
            let beside = format!("s in Chromium, {:.4} s on the command line", native.seconds);
            bench.report(&format!("{lab}, {size}"), page.seconds, &beside);
        }
    }
    Ok(())
}

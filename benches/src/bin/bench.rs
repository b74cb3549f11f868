//! Runs the benchmarks whose `topic/case` contains the first argument.

use std::process::ExitCode;

use benches::{Bench, TOPICS};

fn main() -> ExitCode {
    let filter = std::env::args().nth(1).unwrap_or_default();
    let bench = Bench::default();
    let (mut ran, mut broken) = (0, 0);
    for (topic, cases) in TOPICS {
        for (case, measure) in *cases {
            let name = format!("{topic}/{case}");
            if !name.contains(&filter) {
                continue;
            }
            println!("\n{name}");
            ran += 1;
            if let Err(error) = measure(&bench) {
                println!("  could not be measured: {error:#}");
                broken += 1;
            }
        }
    }
    if ran == 0 {
        let topics: Vec<&str> = TOPICS.iter().map(|topic| topic.0).collect();
        eprintln!("No benchmark matches `{filter}`. The topics are {}.", topics.join(", "));
        return ExitCode::FAILURE;
    }
    println!("\n{}", bench.summary());
    // A missed target may be a busy machine, so only a broken benchmark is a failure.
    if broken == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

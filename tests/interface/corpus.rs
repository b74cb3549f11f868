//! Links of format 1, frozen with their values. Every later release must still give these.
//!
//! Add lines to `corpus.jsonl`; never change one. A line is a link, and those of its values that
//! are exact or have an error.

use serde_json::Value;
use sphereglass::engine;
use sphereglass::link::Request;

use crate::json;

fn agree(now: &Value, then: &Value, errors: [&Value; 2]) -> bool {
    match (now, then) {
        (Value::Array(now), Value::Array(then)) if now.len() == then.len() => (0..now.len())
            .all(|i| agree(&now[i], &then[i], errors.map(|error| error.get(i).unwrap_or(error)))),
        (Value::Number(now), Value::Number(then)) => {
            let (now, then) = (now.as_f64().unwrap(), then.as_f64().unwrap());
            let error: f64 = errors.iter().filter_map(|error| error.as_f64()).sum();
            (now - then).abs() <= 2.0 * error + 1e-12 * then.abs()
        }
        _ => now == then,
    }
}

#[test]
fn frozen_links_keep_their_values() {
    let mut labs = Vec::new();
    for line in include_str!("corpus.jsonl").lines() {
        let then: Value = serde_json::from_str(line).unwrap();
        let link = then["link"].as_str().unwrap();
        let request = Request::parse(link).unwrap_or_else(|why| panic!("{link}: {why}"));
        let now: Value =
            serde_json::from_str(&json(&request, &engine::run(link).unwrap())).unwrap();
        for (name, frozen) in then["values"].as_object().unwrap() {
            let (value, errors) =
                (&now["values"][name], [&now["errors"][name], &then["errors"][name]]);
            assert!(agree(value, frozen, errors), "{link}: {name} is {value}, and was {frozen}");
        }
        labs.push(request.lab.name);
    }
    assert!(
        sphereglass::labs::all().all(|lab| labs.contains(&lab.name)),
        "a lab has no frozen link"
    );
}

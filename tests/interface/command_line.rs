use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use sphereglass::engine::shard::Part;
use sphereglass::math::random::Key;

use crate::common::case_count;

fn call(arguments: &[&str], input: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sphereglass"));
    let piped =
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = piped.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    child.wait_with_output().unwrap()
}

pub fn output(arguments: &[&str]) -> String {
    let done = call(arguments, "");
    assert!(done.status.success() && done.stderr.is_empty(), "{arguments:?}: {done:?}");
    String::from_utf8(done.stdout).unwrap()
}

fn refusal(arguments: &[&str]) -> String {
    let done = call(arguments, "");
    assert!(done.status.code() == Some(2) && done.stdout.is_empty(), "{arguments:?}: {done:?}");
    String::from_utf8(done.stderr).unwrap()
}

#[test]
fn a_result_names_a_link_that_gives_it_again() {
    let first = output(&["run", "lab=rates&xi=9x^4+x^12"]);
    let result: serde_json::Value = serde_json::from_str(&first).unwrap();
    assert_eq!((&result["lab"], &result["params"]["xi"]), (&"rates".into(), &"9x^4+x^12".into()));
    assert_eq!(result["notes"][0], "ξ was divided by ξ(1) = 10.");
    let again = call(
        &["run", "-"],
        &format!("{}&figure=shift&yscale=log\r\n", result["link"].as_str().unwrap()),
    );
    assert_eq!(String::from_utf8(again.stdout).unwrap(), first);
}

#[test]
fn each_format_is_written() {
    let written = |format| output(&["run", "lab=rates", "--format", format]);
    assert!(written("csv").starts_with("u,theta1,theta2,xi_ek"));
    assert!(written("latex").contains("\\toprule") && written("tikz").contains("\\begin{axis}"));
    assert!(written("svg").contains("<svg") && written("svg").contains("lab=rates"));
    assert!(
        output(&["run", "lab=rates", "--format", "csv", "--table", "shift"]).starts_with("omega,")
    );
    let small = output(&["run", "lab=rates", "--format", "svg", "--size", "400x300"]);
    assert!(small.contains(r#"width="400" height="300""#), "{}", &small[..200]);
    assert!(output(&["labs"]).contains("langevin: "));
}

#[test]
fn bad_input_exits_with_two_and_one_message() {
    assert!(refusal(&["run", "lab=rates&xi=x^4+("]).starts_with("xi: "));
    assert_eq!(refusal(&["run", "lab=rates&\nnonsense%0A=1"]).lines().count(), 1);
    assert!(refusal(&["run", "lab=rates", "--table", "curve"]).contains("curves"));
    assert!(refusal(&["run", "lab=rates", "--figure", "sweep"]).contains("curves"));
    assert!(refusal(&["run", "lab=rates", "--shard", "0/2"]).contains("K/N"));
    assert!(refusal(&["run", "lab=rates", "--size", "5cm"]).contains("600x400"));
    assert!(refusal(&["run", "lab=rates", "--threads", "0"]).contains("threads"));
}

fn save(name: &str, text: &str) -> String {
    let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::write(&path, text).unwrap();
    path.to_str().unwrap().into()
}

fn part(link: &str, shard: &str) -> String {
    output(&["run", link, "--shard", shard])
}

#[test]
fn shards_merge_into_the_bits_of_the_whole() {
    let links = [
        "lab=langevin&n=20&steps=300&samples=5&theory=off",
        "lab=langevin&n=6&steps=200&samples=9&beta=1;2",
        "lab=statics&xi=x^3&beta=0.5..3:40&boundaries=on",
        "lab=rates",
    ];
    for link in links {
        let texts = ["3/3", "1/3", "2/3"].map(|shard| part(link, shard));
        let files = [
            save("third", &texts[0].replace('\n', "\r\n")),
            save("first", &format!("\u{feff}{}", texts[1].replace('\n', "\r"))),
            save("second", &texts[2]),
        ];
        assert_eq!(
            output(&["merge", &files[0], &files[1], &files[2]]),
            output(&["run", link]),
            "{link}"
        );
    }
    let outputs = |shard| Part::read(&part(links[2], shard)).unwrap().outputs.len();
    assert!(2 * outputs("1/4") < outputs("1/1"), "a shard does only its share");
}

#[test]
fn merge_names_the_part_at_fault() {
    let link = "lab=statics&beta=1..2:20";
    let (first, second) = (save("one", &part(link, "1/2")), part(link, "2/2"));
    assert!(refusal(&["merge", &first]).contains("2/2"));
    let faults = [
        ("repeated", part(link, "1/2"), "repeats"),
        ("truncated", second[..second.len() / 2].into(), "truncated"),
        ("foreign", part("lab=statics&beta=1..3:20", "2/2"), "another run"),
        ("older", second.replacen(sphereglass::VERSION, "0.0.1", 1), "another release"),
        ("empty", String::new(), "no part"),
    ];
    for (name, text, cause) in faults {
        let message = refusal(&["merge", &first, &save(name, &text)]);
        assert!(message.contains(name) && message.contains(cause), "{message}");
    }
}

#[test]
fn no_damaged_part_is_read() {
    let text = part("lab=statics&beta=1..2:9", "1/2");
    let body = text.find('\n').unwrap() + 1;
    for case in 0..case_count(500, 50_000) {
        let mut stream = Key::new(case, "damage").stream();
        let (mut bytes, place) =
            (text.clone().into_bytes(), body + stream.index(text.len() - body - 4));
        match case % 3 {
            0 => bytes.truncate(place),
            1 => bytes.insert(place, b'A'),
            _ => bytes[place] = if bytes[place] == b'x' { b'y' } else { b'x' },
        }
        assert!(Part::read(&String::from_utf8(bytes).unwrap()).is_err());
    }
}

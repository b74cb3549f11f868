use sphereglass::lab::Value;
use sphereglass::link::{Link, MAX_BYTES, Request};
use sphereglass::math::random::Key;

use crate::common::case_count;
use crate::jumble;

fn request(text: &str) -> Request {
    Request::parse(text).unwrap_or_else(|refusal| panic!("{text}: {refusal}"))
}

/// All that a link means.
fn meaning(text: &str) -> String {
    let request = request(text);
    let swept: Vec<&Vec<Value>> = request.axes.iter().map(|axis| &axis.values).collect();
    format!("{} {:?} {swept:?}", request.lab.name, request.params)
}

#[test]
fn a_link_survives_its_travels() {
    let clean = "lab=statics&xi=0.5x^3+0.5x^8&beta=2.5";
    let travelled = [
        "<https://example.org/a/index.html?v=1&lab=statics&xi=0.5x%5E3%2B0.5x%5E8&beta=2.5#notes>",
        "[the glass](https://example.org/?lab=statics&xi=0.5x^3+0.5(x^8)&beta=2.5)",
        "\\url{https://example.org/?lab=statics\\&xi=0.5x^3+0.5x^{8}\\&beta=2.5}",
        "<iframe src=\"a/?lab=statics&amp;xi=0.5x^3+0.5x^8&amp;beta=2.5\" width=\"9\"></iframe>",
        "file:///notes/sphereglass.html#v=1&lab=statics&xi=0.5x^3+0.5x^8&beta=2.5",
        "https://example.org/?gclid=1#lab=statics&xi=0.5x^3+0.5x^8&beta=2.5",
        "lab=statics&amp;amp;xi=0.5x^3+0.5x^8&#38;beta=2.5",
        "lab=statics\\&xi=0.5x\\%5E3\\%2B0.5x\\%5E8\\&beta=2.5",
        "lab=statics&xi=0.5x^3+0.\r\n5x^8&beta=2.5.",
        "Lab=STATICS&%CE%BE=0.5+q%5E3+%2B+0.5+q%5E8&β=5/2&UTM_medium=x&&",
        "lab=statics&xi=0.5+*+x^3+++0.5+*+x^8+&beta=+2.5&beta=2.50&normalize=yes",
        "lab=statics&xi=(1-W)x^3+w*x^κ&w=0.5&kappa=8&beta=2.5&figure=parisi&xrange=0..1",
    ];
    for text in travelled {
        assert_eq!(meaning(text), meaning(clean), "{text}");
    }
}

#[test]
fn numbers_and_lists_are_read_as_typed() {
    let spellings = [
        ("steps=20000", "steps=20 000"),
        ("steps=20000", "steps=20+000"),
        ("steps=20000", "steps=20,000"),
        ("steps=20000", "steps=2×10⁴"),
        ("steps=1000000", "steps=1_000_000"),
        ("beta=0.05", "beta=0,05"),
        ("beta=inf", "beta=∞"),
        ("beta=inf", "beta=Infinity"),
        ("beta=1;1.5;2", "beta=[1, 1.5, 2]"),
        ("beta=1;1.5;2", "beta=1; 1,5; 2;"),
        ("beta=0;0.1;0.2;0.3", "beta=0..0,3:4"),
        ("beta=1;10;100;1000", "beta=1..1e3:4:log"),
        ("n=8;12", "n=8,12"),
        ("n=4;5;6", "n=4..6"),
        ("dt=auto", "dt=AUTO"),
    ];
    for (clean, typed) in spellings {
        assert_eq!(
            meaning(&format!("lab=langevin&{typed}")),
            meaning(&format!("lab=langevin&{clean}"))
        );
    }
}

#[test]
fn a_refusal_names_the_parameter_and_the_way_out() {
    let refusals = [
        ("lab=statcs", "lab", "statics"),
        ("xi=x^4", "lab", "lab=rates"),
        ("v=2&lab=rates", "v", "newer"),
        ("lab=statics&betta=2", "link", "beta"),
        ("lab=statics&w=2", "link", "no formula"),
        ("lab=statics&beta=1&beta=2", "beta", "twice"),
        ("lab=statics&beta=1,5", "beta", "1.5"),
        ("lab=statics&beta=1,500", "beta", "1500"),
        ("lab=langevin&steps=100,200", "steps", "100;200"),
        ("lab=statics&beta=-1", "beta", "from 0"),
        ("lab=statics&beta=1..2", "beta", "count"),
        ("lab=statics&beta=1..2:0.1", "beta", "not a step"),
        ("lab=statics&beta=0..2:5:log", "beta", "above 0"),
        ("lab=statics&beta=1..2:1e12", "beta", "40000"),
        ("lab=hessian&n=4;5&u=0;1&samples=1;2", "samples", "two"),
        ("lab=hessian&n=2.5", "n", "whole"),
        ("lab=rates&xi=x+x^4", "xi", "degree"),
        ("lab=rates&xi=x4", "xi", "x^4"),
        ("lab=rates&xi=q*x^3", "xi", "both"),
        ("lab=rates&xi=u*x^3", "xi", "another letter"),
        ("lab=rates&xi=x^3/0", "xi", "division"),
        ("lab=perceptron&phi=tanh(y)", "phi", "in x"),
        ("lab=langevin&h=x1*x5&n=3", "n", "at least 5"),
        ("lab=langevin&h=x0*x1", "h", "x1"),
        ("lab=langevin&h=x1*x2&xi=x^2", "h", "only one"),
        ("lab=rates&figure=nothing", "figure", "curves"),
        ("lab=rates&xrange=1..0", "xrange", "lower"),
    ];
    for (text, parameter, advice) in refusals {
        let refusal = Request::parse(text).err().unwrap_or_else(|| panic!("{text} passes"));
        assert!(
            refusal.parameter == parameter && refusal.message.contains(advice),
            "{text}: {refusal}"
        );
    }
    let long = format!("lab=rates&xi={}", "x".repeat(MAX_BYTES));
    assert!(Link::parse(&long).unwrap_err().message.contains("120000"));
}

#[test]
fn a_written_link_spells_out_what_the_result_depends_on() {
    let shown = request("lab=hessian&xi=w*x^4+x^6&n=1e2&figure=index&hide=a");
    let link = shown.link();
    assert_eq!(link.pairs().take(2).collect::<Vec<_>>(), [("v", "1"), ("lab", "hessian")]);
    assert_eq!(
        (link.get("w"), link.get("n"), link.get("seed")),
        (Some("0.5"), Some("100"), Some("1"))
    );
    assert_eq!((link.get("figure"), shown.shown_link().get("figure")), (None, Some("index")));
    let explicit = request("lab=langevin&h=x1*x5").link();
    assert_eq!(
        (explicit.get("n"), explicit.get("xi"), explicit.get("dt")),
        (Some("5"), None, Some("auto"))
    );
}

#[test]
fn only_a_long_link_goes_after_the_hash() {
    for (terms, mark) in [(10, "page?v=1"), (400, "page#v=1")] {
        let link = request(&format!("lab=rates&xi={}", vec!["x^4"; terms].join(" + "))).link();
        let address = link.address("https://example.org/page");
        assert!(address.contains(mark) && address.contains("%20%2B%20"));
        assert_eq!(Link::parse(&address), Ok(link));
    }
}

#[test]
fn an_edit_drops_what_has_lost_its_meaning() {
    let mut link = Link::parse("lab=langevin&xi=w*x^4&w=0.3&n=40").unwrap();
    link.edit("xi", "w*x^4+(");
    assert_eq!(link.get("w"), Some("0.3"));
    link.edit("h", "x1*x2");
    assert_eq!(link.query(), "lab=langevin&h=x1%2Ax2");
    link.edit("xi", "x^3");
    assert_eq!(link.query(), "lab=langevin&xi=x%5E3");
}

#[test]
fn any_link_is_refused_or_written_back_with_its_meaning() {
    let pieces: Vec<&str> =
        "&xi= &h= &beta= &n= &w= &waits= &pin= &hide= &xrange= & = + %2B % %E2 # ? ; .. : :log , \
         x^4 x1 w 1 2 0.5 000 - ( ) inf auto β ² \\; \""
            .split(' ')
            .chain([" "])
            .collect();
    let mut read = 0;
    for case in 0..case_count(30_000, 2_000_000) {
        let mut stream = Key::new(case, "fuzz").stream();
        let text = format!(
            "lab=langevin{}{}",
            jumble(&mut stream, &pieces[..9], 1),
            jumble(&mut stream, &pieces, 6)
        );
        if let Ok(request) = Request::parse(&text) {
            read += 1;
            assert_eq!(meaning(&request.shown_link().address("")), meaning(&text), "{text}");
        }
    }
    assert!(read > 1000);
}

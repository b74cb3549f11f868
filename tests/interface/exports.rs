use std::process::Command;

use sphereglass::export::{Snippets, csv, latex_table};
use sphereglass::lab::{Report, Table};
use sphereglass::link::{Link, Request};

use crate::json;

const HOSTILE: &str = "=1+1\",</script><b>\\input{x}%#&_$~^";

fn table() -> Table {
    let mut table = Table::default();
    table.numbers("gap", &[0.123_456, 6.263_28e-10, f64::INFINITY, f64::NAN]);
    table.numbers("gap_error", &[0.0021, 2e-13, f64::NAN, f64::NAN]);
    table.values("phi", vec!["-tanh(x)".into(), HOSTILE.into(), "[β]".into(), true.into()]);
    table
}

#[test]
fn csv_keeps_every_digit_and_runs_no_formula() {
    let expected = "gap,gap_error,phi\n0.123456,0.0021,'-tanh(x)\n\
        6.26328e-10,2e-13,\"'=1+1\"\",</script><b>\\input{x}%#&_$~^\"\ninf,,[β]\n,,true\n";
    assert_eq!(csv(&table()), expected);
}

#[test]
fn json_has_words_for_what_numbers_cannot_say() {
    let mut report = Report::default();
    report.value("list", &[f64::INFINITY, f64::NEG_INFINITY, f64::NAN, -0.0, 8.0, 0.1][..]);
    let text = json(&Request::parse("lab=statics&beta=inf").unwrap(), &report);
    assert!(
        text.contains(r#""list":["inf","-inf",null,0,8,0.1]"#) && text.contains(r#""beta":"inf""#)
    );
}

fn hostile_link() -> Link {
    let mut link = Link::parse("lab=rates&xi=x^4+x^6&figure=curves&embed=figure").unwrap();
    link.set("hide", HOSTILE);
    link
}

#[test]
fn no_text_leaves_an_html_snippet() {
    let snippets = Snippets { base: "https://example.org/a\"b/index.html", title: HOSTILE };
    assert_eq!(snippets.iframe(&hostile_link()).matches('<').count(), 2);
    let element = snippets.element(&hostile_link());
    assert_eq!((element.matches('<').count(), element.matches('"').count()), (4, 6));
    assert_eq!(Link::parse(element.split('"').nth(3).unwrap()), Ok(hostile_link()));
}

#[test]
fn latex_rounds_to_the_errors_and_compiles() {
    let table = latex_table(&table(), &hostile_link().query());
    assert!(
        table.contains("$0.1235 \\pm 0.0021$")
            && table.contains("$(6.2633 \\pm 0.0020) \\times 10^{-10}$")
    );

    let title = sphereglass::figure::literal(HOSTILE);
    let snippet =
        Snippets { base: "https://example.org/~a_b/", title: &title }.latex(&hostile_link());
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("snippets");
    std::fs::create_dir_all(&folder).unwrap();
    let document = format!(
        "\\pdfobjcompresslevel=0\\documentclass{{article}}\\usepackage{{booktabs,hyperref}}\
         \\usepackage[demo]{{graphicx}}\\begin{{document}}\n{table}\n{snippet}\n\\end{{document}}"
    );
    std::fs::write(folder.join("notes.tex"), document).unwrap();
    let compiled = Command::new("pdflatex")
        .args(["-halt-on-error", "notes.tex"])
        .current_dir(&folder)
        .output();
    let Ok(compiled) = compiled else {
        return assert!(
            std::env::var_os("SPHEREGLASS_SKIP_NOTHING").is_none(),
            "pdflatex is missing"
        );
    };
    assert!(compiled.status.success(), "{}", String::from_utf8_lossy(&compiled.stdout));
    let pdf = std::fs::read(folder.join("notes.pdf")).unwrap();
    assert!(
        String::from_utf8_lossy(&pdf)
            .contains(&hostile_link().address("https://example.org/%7Ea_b/"))
    );
}

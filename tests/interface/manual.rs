//! The manual and the tours agree with the product.

use std::fs;
use std::path::{Path, PathBuf};

use sphereglass::engine::replay;
use sphereglass::lab::{Demand, Store};
use sphereglass::labs;
use sphereglass::link::Request;

use crate::command_line::output;

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

/// `SPHEREGLASS_BLESS=1` rewrites the tables.
#[test]
fn each_lab_has_a_text_and_a_page_with_its_declared_parameters() {
    const START: &str = "<!-- parameters -->\n";
    for lab in labs::all() {
        assert!(path(&format!("www/labs/{}.md", lab.name)).exists(), "{} has no text", lab.name);
        let file = path(&format!("docs/labs/{}.md", lab.name));
        let page = fs::read_to_string(&file).expect(lab.name);
        let (before, rest) = page.split_once(START).expect(lab.name);
        let after = &rest[rest.find("<!-- end -->").expect(lab.name)..];
        let expected = format!(
            "{before}{START}\n{}\n{after}",
            output(&["labs", lab.name, "--format", "markdown"])
        );
        if std::env::var_os("SPHEREGLASS_BLESS").is_some() {
            fs::write(&file, &expected).unwrap();
        } else {
            assert!(page == expected, "{} is out of date; run with SPHEREGLASS_BLESS=1", lab.name);
        }
    }
}

fn texts() -> Vec<(PathBuf, String)> {
    let folders = ["", "docs", "docs/labs", "www/labs", "www/tours"];
    let files = folders
        .iter()
        .flat_map(|folder| fs::read_dir(path(folder)).unwrap())
        .map(|entry| entry.unwrap().path());
    let markdown = files.filter(|file| file.extension().is_some_and(|extension| extension == "md"));
    markdown.map(|file| (file.clone(), fs::read_to_string(file).unwrap())).collect()
}

#[test]
fn every_link_in_a_text_opens() {
    let mut count = 0;
    for (file, text) in texts() {
        for (opener, closer) in [("'lab=", '\''), ("\"lab=", '"'), ("(<?lab=", '>')] {
            for rest in text.split(opener).skip(1) {
                let link = format!("lab={}", rest.split(closer).next().unwrap());
                let begun = Request::parse(&link)
                    .and_then(|request| replay(&request, &Store::default(), &Demand::default()));
                assert_eq!(begun.err(), None, "{link} in {}", file.display());
                count += 1;
            }
        }
    }
    assert!(count > 40);
}

#[test]
fn every_file_that_a_text_refers_to_exists() {
    for (file, text) in texts() {
        let targets = text.split("](").skip(1).map(|rest| rest.split([')', '#']).next().unwrap());
        for target in targets.filter(|target| target.ends_with(".md") || target.ends_with(".png")) {
            assert!(
                file.with_file_name("").join(target).exists(),
                "{target} in {}",
                file.display()
            );
        }
    }
}

//! SVG, pgfplots and descriptions.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use base64::prelude::{BASE64_STANDARD, Engine};
use sphereglass::figure::*;

use crate::gallery::{self, HOSTILE};

fn metadata() -> Metadata {
    Metadata { link: format!("v=1&lab=rates&xi={HOSTILE}"), version: "1.2.3".into() }
}

fn light_svg(figure: &Figure) -> String {
    svg(figure, &View::default(), &Theme::LIGHT, Size::default(), &metadata())
}

/// Where the pictures are left for a person to look at.
fn folder() -> PathBuf {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("figures");
    fs::create_dir_all(&folder).unwrap();
    folder
}

#[test]
fn every_svg_is_balanced_and_small() {
    let presenter = Theme { dark: false, presenter: true };
    for figure in gallery::all() {
        for (name, theme, width, max_height) in [
            ("wide", Theme::LIGHT, 760.0, None),
            ("phone", Theme::DARK, 320.0, None),
            ("presenter", presenter, 1400.0, Some(790.0)),
        ] {
            let file = svg(
                &figure,
                &View::default(),
                &theme,
                Size { width, max_height, row_height: None },
                &metadata(),
            );
            let mut open = Vec::new();
            for tag in file.split('<').skip(1).map(|rest| rest.split_once('>').unwrap().0) {
                match tag.strip_prefix('/') {
                    Some(name) => assert_eq!(open.pop(), Some(name)),
                    None if tag.ends_with('/') => {}
                    None => open.push(tag.split(' ').next().unwrap()),
                }
            }
            assert!(
                open.is_empty() && file.len() < 300_000,
                "{} has {} bytes",
                figure.title,
                file.len()
            );
            fs::write(folder().join(format!("{}-{name}.svg", figure.title)), file).unwrap();
        }
    }
}

#[test]
fn typed_text_stays_text_in_svg() {
    let file = light_svg(&Figure::new(HOSTILE).warn(&literal("x^{4} <b>&")).warn("x^{4}"));
    assert!(!file.contains("<b>"));
    assert!(file.contains(">x^{4} &lt;b&gt;&amp;</text>"));
    assert!(file.contains(">4</tspan></text>"));
    assert!(file.contains("<dc:source>v=1&amp;lab=rates") && file.contains("sphereglass 1.2.3"));
}

#[test]
fn a_raster_is_embedded_as_a_png_with_its_lowest_row_last() {
    let raster = Raster::new(vec![0.0, 0.0, 1.0, f32::NAN], 2, [0.0, 1.0], [0.0, 1.0]).smooth();
    let file = light_svg(&Figure::new("").panel(Panel::bare().mark(Mark::raster(raster))));
    let encoded = file.split_once("base64,").unwrap().1.split_once('"').unwrap().0;
    let png = BASE64_STANDARD.decode(encoded).unwrap();
    assert!(png.starts_with(b"\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR\0\0\0\x02\0\0\0\x02\x08\x06"));
    assert!(png.ends_with(b"IEND\xae\x42\x60\x82"));
    let rows = fdeflate::decompress_to_vec(&png[41..png.len() - 16]).unwrap();
    // Viridis ends in #fde725 and begins in #440154; each pixel is stored less its left neighbour.
    assert_eq!(rows[..9], [1, 0xfd, 0xe7, 0x25, 0xff, 0x03, 0x19, 0xdb, 0x01]);
    assert_eq!(rows[9..], [1, 0x44, 0x01, 0x54, 0xff, 0, 0, 0, 0]);
}

#[test]
fn a_signed_png_keeps_its_bytes_around_the_link() {
    let original: Vec<u8> = (0..100).collect();
    let url = format!("data:image/png;base64,{}", BASE64_STANDARD.encode(&original));
    for link in ["a", "ab", "aβb"] {
        let signed = sign_png(&url, &Metadata { link: link.into(), version: "1".into() });
        let bytes = BASE64_STANDARD.decode(signed.split_once(',').unwrap().1).unwrap();
        assert!(bytes.starts_with(&original[..33]) && bytes.ends_with(&original[33..]));
        assert!(bytes[37..].starts_with(format!("iTXtSource\0\0\0\0\0{link}").as_bytes()));
    }
}

#[test]
fn pgfplots_source_is_in_data_coordinates() {
    let line = Mark::line(&[1.0, 10.0, 100.0], &[0.25, -0.5, 0.125]);
    let figure = Figure::new("").panel(Panel::new("t_{w}", "y").log_x().mark(line));
    let source = tikz(&figure, &View::default(), &metadata());
    assert!(source.contains("coordinates { (1,0.25) (10,-0.5) (100,0.125)}"), "{source}");
    assert!(source.contains("xmode=log, xmin=1, xmax=100"));
    assert_eq!(source.lines().filter(|line| line.starts_with("\\end{axis}")).count(), 1);
}

#[test]
fn latex_disarms_every_special_character() {
    assert_eq!(latex(&literal("\\input{ab} #% &")), r"${\backslash}$input${\{}$ab${\}}$ \#\% \&");
    assert_eq!(latex("Ξ^{EK} of a well"), r"${\Xi}$\textsuperscript{EK} of a well");
    assert_eq!(latex("q̂ ≤ 2"), r"$\hat{q}$ ${\leq}$ 2");
}

#[test]
fn pdflatex_compiles_the_gallery() {
    if Command::new("pdflatex").arg("--version").output().is_err() {
        return eprintln!("skipped: pdflatex is not installed");
    }
    let mut document =
        "\\documentclass{article}\\usepackage{pgfplots}\\begin{document}\n".to_string();
    for figure in gallery::all() {
        document += &format!("\\noindent\n{}\n", tikz(&figure, &View::default(), &metadata()));
    }
    let characters: String =
        ('\0'..'\u{2300}').filter(|&c| !latex(&c.to_string()).starts_with("(U+")).collect();
    document += &format!("{}\n\\end{{document}}\n", latex(&literal(&characters)));
    fs::write(folder().join("gallery.tex"), document).unwrap();
    let arguments =
        ["-halt-on-error", "-no-shell-escape", "-interaction=nonstopmode", "gallery.tex"];
    let output = Command::new("pdflatex").args(arguments).current_dir(folder()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
}

#[test]
fn the_description_gives_axes_curves_thresholds_and_warnings() {
    let mut panel = Panel::new("β", "gap").log_y();
    panel.add(
        Mark::line(&[1.0, 2.0, 3.0, 4.0], &[0.5, 2.0, 1.234_56e-7, f64::NAN]).label("γ_{odd}"),
    );
    panel.add(Mark::vertical(1.5, "β_{d}"));
    assert_eq!(
        describe(&Figure::new("The gap").panel(panel).warn("Not converged.")),
        "The gap. gap (logarithmic) against β. γ_odd: a curve from (1, 0.5) to (3, 1.235×10^−7), \
         highest at (2, 2). β_d at β = 1.5. Warning: Not converged."
    );
}

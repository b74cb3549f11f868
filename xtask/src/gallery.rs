//! Draws each preset's figure for the gallery, with the command line.

use std::fs;

use anyhow::{Context, Result};
use driver::{command_line, paths};
use serde_json::Value;

use crate::process::{self, modified};

/// A thumbnail needs a figure's shape and not its statistics, so long runs are cut down.
/// Each row is a lab, a parameter and its largest value.
const CAPS: &[(&str, &str, u32)] = &[
    ("saddles", "samples", 3),
    ("saddles", "starts", 3000),
    ("gap", "samples", 8),
    ("langevin", "samples", 1),
    ("langevin", "steps", 12_000),
    ("escape", "samples", 12),
    ("escape", "steps", 50_000),
    ("arrest", "samples", 1),
    ("arrest", "steps", 6000),
    ("sampling", "samples", 16),
    ("cascade", "samples", 2000),
];

/// Writes `dist/thumbnails/LAB-K.svg` for preset K of each lab, unless they are up to date.
pub fn draw() -> Result<()> {
    process::build_command_line()?;
    let folder = paths::dist().join("thumbnails");
    let stamp = paths::target().join("thumbnails.stamp");
    if folder.exists() {
        if modified(&stamp) > modified(&command_line::program()) {
            return Ok(());
        }
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(&folder)?;
    // An interrupted run must not look finished.
    let _ = fs::remove_file(&stamp);
    eprintln!("Drawing the gallery's thumbnails.");
    for lab in command_line::labs()? {
        let name = lab["name"].as_str().context("a lab has no name")?;
        for (index, preset) in lab["presets"].as_array().into_iter().flatten().enumerate() {
            let link = lighter(&lab, preset["link"].as_str().context("a preset has no link")?);
            // Narrow, so that the lines stay plain and the first panel fills the gallery's card.
            let arguments = ["run", &link, "--format", "svg", "--size", "360"];
            let svg = command_line::output(&arguments, "");
            fs::write(folder.join(format!("{name}-{index}.svg")), svg.context(link)?)?;
        }
    }
    Ok(fs::write(stamp, "")?)
}

/// `link` with each capped parameter at no more than its cap.
fn lighter(lab: &Value, link: &str) -> String {
    let mut settings: Vec<String> = link.split('&').map(str::to_owned).collect();
    for (_, name, cap) in CAPS.iter().filter(|cap| lab["name"] == cap.0) {
        let prefix = format!("{name}=");
        let mut parameters = lab["parameters"].as_array().into_iter().flatten();
        let default =
            || parameters.find(|parameter| parameter["name"] == *name)?["default"].as_str();
        let value =
            settings.iter().find_map(|setting| setting.strip_prefix(&prefix)).or_else(default);
        if value.and_then(|value| value.parse::<u32>().ok()).is_none_or(|value| value > *cap) {
            settings.retain(|setting| !setting.starts_with(&prefix));
            settings.push(format!("{prefix}{cap}"));
        }
    }
    settings.join("&")
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_values_over_their_cap_change() {
        let parameters = [serde_json::json!({ "name": "steps", "default": "150000" })];
        let lab = serde_json::json!({ "name": "escape", "parameters": parameters });
        let lighter = |link| super::lighter(&lab, link);
        assert_eq!(lighter("samples=500&steps=10"), "steps=10&samples=12");
        assert_eq!(lighter("samples=2"), "samples=2&steps=50000");
    }
}

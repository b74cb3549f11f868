//! Draws each preset's figure for the gallery, with the command line.

use std::fs;

use anyhow::{Context, Result};
use driver::{command_line, paths};

use crate::process::{self, modified};

/// A thumbnail needs a figure's shape and not its statistics, so long runs are cut down.
/// Each row is a lab, a parameter and its largest value.
const CAPS: &[(&str, &str, f64)] = &[];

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
            let link =
                lighter(name, preset["link"].as_str().context("a preset has no link")?, CAPS);
            let svg = command_line::output(&["run", &link, "--format", "svg"], "");
            fs::write(folder.join(format!("{name}-{index}.svg")), svg.context(link)?)?;
        }
    }
    Ok(fs::write(stamp, "")?)
}

fn lighter(lab: &str, link: &str, caps: &[(&str, &str, f64)]) -> String {
    let capped = |setting: &str| {
        let (name, value) = setting.split_once('=')?;
        let &(.., cap) = caps.iter().find(|cap| (cap.0, cap.1) == (lab, name))?;
        (value.parse::<f64>().ok()? > cap).then(|| format!("{name}={cap}"))
    };
    let settings = link.split('&').map(|setting| capped(setting).unwrap_or(setting.to_owned()));
    settings.collect::<Vec<_>>().join("&")
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_values_over_their_cap_change() {
        let caps = [("escape", "samples", 8.0), ("escape", "n", 20.0), ("gap", "beta", 1.0)];
        let link = super::lighter("escape", "lab=escape&n=12&beta=3&samples=500", &caps);
        assert_eq!(link, "lab=escape&n=12&beta=3&samples=8");
    }
}

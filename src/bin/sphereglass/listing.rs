//! The labs' declarations, for people, programs and the manual.

use sphereglass::export::Json;
use sphereglass::lab::{Kind, Lab, Parameter, Refusal};
use sphereglass::link::{Link, describe_range};

use crate::output::json;

pub fn labs(name: Option<&str>, format: &str) -> Result<String, Refusal> {
    let labs: Vec<&Lab> = match name {
        None => sphereglass::labs::all().collect(),
        Some(name) => {
            let mut link = Link::default();
            link.set("lab", name);
            vec![link.lab()?]
        }
    };
    let labs = labs.into_iter();
    Ok(match format {
        "json" => json(&Json::List(labs.map(as_json).collect())),
        "markdown" => labs.map(as_markdown).collect::<Vec<_>>().join("\n"),
        _ => labs.map(as_text).collect::<Vec<_>>().join("\n"),
    })
}

/// What a parameter accepts, in words.
fn accepts(parameter: &Parameter) -> String {
    let numbers = describe_range(&parameter.numeric);
    let kind = match parameter.kind {
        Kind::Choice => return parameter.words.join(", "),
        Kind::Number => numbers,
        Kind::List(most) => format!("a list of up to {most}, each {numbers}"),
        Kind::Mixture => "a polynomial in x".into(),
        Kind::Function => "a function of x".into(),
        Kind::Hamiltonian => "a polynomial in x1, x2…".into(),
        Kind::Pairs => "pairs a:b;c:d".into(),
        Kind::Interval => "a range a..b".into(),
    };
    let words: String = parameter.words.iter().map(|word| format!(", or {word}")).collect();
    format!("{kind}{words}{}", if parameter.view { " (shapes figures only)" } else { "" })
}

/// A label without the braces of its sub- and superscripts.
fn plain(label: &str) -> String {
    label.replace(['{', '}'], "")
}

fn as_text(lab: &Lab) -> String {
    let mut text = format!("{}: {}\n", lab.name, plain(lab.summary));
    for parameter in lab.parameters {
        let setting = format!("{}={}", parameter.name, parameter.default);
        text += &format!("  {setting:<22} {}: {}\n", plain(parameter.meaning), accepts(parameter));
    }
    let values: Vec<&str> = lab.values.iter().map(|quantity| quantity.name).collect();
    let figures: Vec<&str> = lab.figures.iter().map(|figure| figure.name).collect();
    text + &format!("  values: {}\n  figures: {}\n", values.join(", "), figures.join(", "))
}

fn as_markdown(lab: &Lab) -> String {
    let cell = |label: &str| plain(label).replace('|', "\\|").replace('*', "\\*");
    let mut text =
        String::from("| Parameter | Meaning | Takes | Default |\n| --- | --- | --- | --- |\n");
    for parameter in lab.parameters {
        let Parameter { name, meaning, default, .. } = parameter;
        let default = if default.is_empty() { "none".into() } else { format!("`{default}`") };
        text += &format!("| `{name}` | {} | {} | {default} |\n", cell(meaning), accepts(parameter));
    }
    text += "\n| Figure | Shows |\n| --- | --- |\n";
    for figure in lab.figures {
        text += &format!("| `{}` | {} |\n", figure.name, cell(figure.title));
    }
    text
}

fn as_json(lab: &Lab) -> Json {
    let record = |entries: &[(&'static str, &str)]| {
        Json::object(entries.iter().map(|&(name, text)| (name, Json::text(text))).collect())
    };
    let parameters = lab.parameters.iter().map(|parameter| {
        let Parameter { name, meaning, default, .. } = *parameter;
        let takes = accepts(parameter);
        record(&[("name", name), ("meaning", meaning), ("takes", &takes), ("default", default)])
    });
    let values =
        lab.values.iter().map(|value| record(&[("name", value.name), ("meaning", value.meaning)]));
    let figures =
        lab.figures.iter().map(|figure| record(&[("name", figure.name), ("title", figure.title)]));
    let presets = lab.presets.iter().map(|preset| {
        record(&[("title", preset.title), ("link", &format!("lab={}&{}", lab.name, preset.link))])
    });
    Json::object(vec![
        ("name", Json::text(lab.name)),
        ("title", Json::text(lab.title)),
        ("group", Json::text(lab.group.title())),
        ("summary", Json::text(lab.summary)),
        ("parameters", Json::List(parameters.collect())),
        ("values", Json::List(values.collect())),
        ("figures", Json::List(figures.collect())),
        ("presets", Json::List(presets.collect())),
    ])
}

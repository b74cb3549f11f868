//! A link, checked against its lab.

use super::field::{formulas, spin_index};
use super::numbers::{list, too_many};
use super::{FORMAT, Field, Link, Presentation, SWEPT_VALUE, fields, setting};
use crate::lab::{Kind, Lab, Params, Refusal, Setting, Value};
use crate::math::digits::exact;
use crate::math::expression::Expression;
use crate::math::expression::aliases::is_letter;
use crate::math::spelling::{nearest, quoted};

/// The most cells in a sweep.
pub const MAX_CELLS: usize = 40_000;

/// A swept field and what it runs through.
#[derive(Clone)]
pub struct Axis {
    pub field: Field,
    /// Numbers, or texts for words and formulas.
    pub values: Vec<Value>,
}

impl Axis {
    /// A typical value.
    pub fn middle(&self) -> &Value {
        &self.values[self.values.len() / 2]
    }
}

/// A lab with a field for each of its parameters.
#[derive(Clone)]
pub struct Request {
    pub lab: &'static Lab,
    pub fields: Vec<Field>,
    /// The swept fields, at most two.
    pub axes: Vec<Axis>,
    /// Whether crossings between a sweep's cells are refined by bisection.
    pub boundaries: bool,
    pub presentation: Presentation,
    /// The input, unless this is a sweep.
    pub params: Option<Params>,
    source: Link,
}

impl Request {
    /// Reads and checks the text of a link.
    pub fn parse(text: &str) -> Result<Self, Refusal> {
        Self::new(&Link::parse(text)?)
    }

    pub fn new(link: &Link) -> Result<Self, Refusal> {
        if let Some(format) = link.get("v").filter(|format| *format != FORMAT) {
            let message = format!(
                "this release reads link format {FORMAT}, not {}; open it in a newer release",
                quoted(format)
            );
            return Err(Refusal::new("v", message));
        }
        let lab = link.lab()?;
        let mut fields = fields(lab, link);
        check_names(lab, link, &fields)?;
        let axes = take_axes(&mut fields, link)?;
        let boundaries = match link.get("boundaries") {
            None => false,
            Some(text) => {
                setting::word(text, &["on", "off"]).map(|word| word == "on").ok_or_else(|| {
                    Refusal::new("boundaries", setting::not_among(text, &["on", "off"]))
                })?
            }
        };
        let presentation = Presentation::read(link)?;
        let params = axes.is_empty().then(|| read_params(lab, &fields)).transpose()?;
        let source = link.clone();
        let request = Self { lab, fields, axes, boundaries, presentation, params, source };
        request.check_presentation()?;
        Ok(request)
    }

    /// 1 unless this is a sweep.
    pub fn cells(&self) -> usize {
        self.axes.iter().map(|axis| axis.values.len()).product()
    }

    /// The link of the result: all that it depends on is spelled out, and nothing else.
    pub fn link(&self) -> Link {
        let mut link = Link::default();
        link.set("v", FORMAT);
        link.set("lab", self.lab.name);
        for field in self.fields.iter().filter(|field| !field.parameter.view) {
            link.set(&field.name, &field.text);
        }
        if !self.axes.is_empty() {
            link.set("boundaries", if self.boundaries { "on" } else { "off" });
        }
        link
    }

    /// The link of the result, and whatever else shapes its figures.
    pub fn shown_link(&self) -> Link {
        let mut link = self.link();
        let views = self.fields.iter().filter(|field| field.parameter.view);
        for name in
            views.map(|field| field.name.as_str()).chain(Presentation::NAMES.iter().copied())
        {
            link.set(name, self.source.get(name).unwrap_or_default());
        }
        link
    }

    fn check_presentation(&self) -> Result<(), Refusal> {
        let figures = || self.lab.figures.iter().map(|figure| figure.name);
        let is_swept = |name: &str| {
            name == "sweep"
                || name.strip_prefix(SWEPT_VALUE).and_then(|n| self.lab.quantity(n)).is_some()
        };
        if let Some(name) = self.presentation.figure.as_deref()
            && !is_swept(name)
            && figures().all(|other| other != name)
        {
            let figures: Vec<&str> = figures().collect();
            return Err(Refusal::new("figure", setting::not_among(name, &figures)));
        }
        let names: Vec<&str> = self.fields.iter().map(|field| field.name.as_str()).collect();
        let is_stray = |name: &&String| !names.contains(&name.as_str()) && !is_letter(name);
        match self.presentation.controls.iter().find(is_stray) {
            Some(name) => Err(Refusal::new("controls", setting::not_among(name, &names))),
            None => Ok(()),
        }
    }
}

/// A swept value as it would be typed.
pub fn value_text(value: &Value) -> String {
    match value {
        Value::Number(number) => exact(*number),
        Value::Text(text) => text.clone(),
        Value::Bool(truth) => truth.to_string(),
        Value::Null | Value::List(_) => String::new(),
    }
}

fn known_names(fields: &[Field]) -> impl Iterator<Item = &str> {
    let own = fields.iter().map(|field| field.name.as_str());
    own.chain(["v", "lab", "boundaries"]).chain(Presentation::NAMES.iter().copied())
}

impl Link {
    /// Removes every name that the link's lab does not take.
    pub fn drop_unknown_names(&mut self) {
        let fields = self.lab().map(|lab| fields(lab, self)).unwrap_or_default();
        self.pairs.retain(|(name, _)| known_names(&fields).any(|known| known == name));
    }
}

fn check_names(lab: &Lab, link: &Link, fields: &[Field]) -> Result<(), Refusal> {
    let own = || fields.iter().map(|field| field.name.as_str());
    let known = || known_names(fields);
    if let Some((name, _)) = link.pairs().find(|(name, _)| known().all(|known| known != *name)) {
        let listed = || format!("it takes {}", own().collect::<Vec<_>>().join(", "));
        let advice = match nearest(name, &mut known()) {
            _ if is_letter(name) => format!("no formula uses that letter, and {}", listed()),
            Some(nearest) => format!("did you mean {nearest}?"),
            None => listed(),
        };
        let message = format!("{} has no parameter {}; {advice}", lab.name, quoted(name));
        return Err(Refusal::new("link", message));
    }
    if lab.parameter("h").is_some() && link.get("h").is_some() && link.get("xi").is_some() {
        return Err(Refusal::new("h", "it stands in for the random model of xi; give only one"));
    }
    Ok(())
}

/// Finds the swept fields, and gives every other number and word its clean spelling.
fn take_axes(fields: &mut [Field], link: &Link) -> Result<Vec<Axis>, Refusal> {
    let mut axes: Vec<Axis> = Vec::new();
    let mut cells = 1;
    for field in fields.iter_mut().filter(|field| !field.text.is_empty()) {
        let values = items(field, link).map_err(|message| Refusal::new(&field.name, message))?;
        if let [value] = &values[..] {
            field.text = value_text(value);
            continue;
        }
        cells *= values.len();
        let fault = match field.parameter {
            parameter if parameter.view || parameter.kind == Kind::Hamiltonian => {
                "it cannot be swept; give one value".into()
            }
            _ if cells > MAX_CELLS => too_many(),
            _ if axes.len() == 2 => "a sweep varies at most two parameters; give one value".into(),
            _ => {
                axes.push(Axis { field: field.clone(), values });
                continue;
            }
        };
        return Err(Refusal::new(&field.name, fault));
    }
    Ok(axes)
}

fn items(field: &Field, link: &Link) -> Result<Vec<Value>, String> {
    let Field { parameter, text, .. } = field;
    match parameter.kind {
        Kind::Number => list(text, parameter.numeric.integer, parameter.words),
        kind if kind.is_formula() => {
            let formulas = formulas(text);
            if formulas.is_empty() {
                return Err("it holds no formula; type one".into());
            }
            let item =
                |formula: &&str| check_variable(kind, formula, link).map(|()| (*formula).into());
            formulas.iter().map(item).collect()
        }
        _ => Ok(vec![setting::word(text, parameter.words).unwrap_or(text).into()]),
    }
}

/// Refuses `tanh(y)`, which would otherwise pass for a constant with a slider.
fn check_variable(kind: Kind, text: &str, link: &Link) -> Result<(), String> {
    let formula = Expression::parse(text)?;
    let names = formula.names();
    let has_variable = names.iter().any(|name| name.starts_with('x') || kind.has_variable(name));
    match names.iter().find(|name| link.get(name).is_none() && spin_index(name).is_none()) {
        Some(name) if !has_variable => {
            let variable = if kind == Kind::Hamiltonian { "x1, x2…" } else { "x" };
            Err(format!("it has {name} but no variable; write it in {variable}"))
        }
        _ => Ok(()),
    }
}

fn read_params(lab: &Lab, fields: &[Field]) -> Result<Params, Refusal> {
    let read = |field: &Field, letters: &[(&str, f64)]| {
        setting::read(lab, &field.parameter, &field.text, letters)
            .map_err(|message| Refusal::new(&field.name, message))
    };
    let mut letters = Vec::new();
    for field in fields.iter().filter(|field| field.is_letter()) {
        if let Setting::Number(value) = read(field, &[])? {
            letters.push((field.name.as_str(), value));
        }
    }
    let mut params = Params::default();
    for field in fields.iter().filter(|field| !field.is_letter()) {
        let setting = match (field.parameter.kind, field.text.as_str()) {
            (Kind::Mixture, "") => read(&Field { text: "x^4".into(), ..field.clone() }, &[])?,
            _ => read(field, &letters)?,
        };
        params.settings.push((field.parameter.name, setting));
    }
    if let (Some(h), Some(n)) = (params.hamiltonian(), lab.parameter("n")) {
        let (needed, most) = (h.variables(), n.numeric.max);
        if needed as f64 > most {
            let message = format!("it uses x{needed}, but this lab takes only x1 to x{most}");
            return Err(Refusal::new("h", message));
        }
        if params.optional("n").is_some_and(|n| n < needed as f64) {
            return Err(Refusal::new("n", format!("h uses x{needed}; make n at least {needed}")));
        }
    }
    Ok(params)
}

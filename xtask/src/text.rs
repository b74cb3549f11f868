//! Typesets Markdown with `$…$` and `$$…$$` LaTeX as HTML with MathML.

use anyhow::{Result, anyhow};
use math_core::{LatexToMathML, MathDisplay};
use pulldown_cmark::{Event, Options, Parser, html};

/// The HTML of a text. An error in a formula gives its line.
pub fn typeset(markdown: &str) -> Result<String> {
    let converter = LatexToMathML::default();
    let options = Options::ENABLE_MATH | Options::ENABLE_TABLES | Options::ENABLE_SMART_PUNCTUATION;
    let mut events = Vec::new();
    for (event, range) in Parser::new_ext(markdown, options).into_offset_iter() {
        let fail = |cause: String| {
            anyhow!("line {}: {cause}", markdown[..range.start].matches('\n').count() + 1)
        };
        let formula = |latex: &str, display| match converter
            .convert_with_local_state(latex, display)
        {
            Ok(formula) => match without_styles(&formula.mathml) {
                Some(mathml) => Ok(Event::InlineHtml(mathml.into())),
                None => Err(fail(format!("`{latex}` needs a style that the page does not have"))),
            },
            Err(error) => Err(fail(format!("{} in `{latex}`", error.error_message()))),
        };
        events.push(match event {
            Event::InlineMath(latex) => formula(&latex, MathDisplay::Inline)?,
            Event::DisplayMath(latex) => formula(&latex, MathDisplay::Block)?,
            // Markdown leaves a formula as text when its braces or dollars do not pair up.
            Event::Text(text) if text.contains('$') => {
                return Err(fail(
                    "this $ opens no formula: check braces, and spaces next to it".into(),
                ));
            }
            other => other,
        });
    }
    let mut output = String::new();
    html::push_html(&mut output, events.into_iter());
    Ok(output)
}

/// A strict content security policy blocks `style` attributes. Those that align the cells of a
/// table become classes of `www/page.css`; any other gives `None`.
fn without_styles(mathml: &str) -> Option<String> {
    let mut pieces = mathml.split(" style=\"");
    let mut output = pieces.next()?.to_owned();
    for piece in pieces {
        let (style, rest) = piece.split_once('"')?;
        let side = style.strip_prefix("text-align: ")?.split(';').next()?;
        output += &format!(" class=\"{side}\"{rest}");
    }
    Some(output)
}

#[cfg(test)]
mod tests {
    use super::typeset;

    #[test]
    fn formulas_become_mathml() {
        let html = typeset("So $x^2$.").unwrap();
        assert_eq!(html, "<p>So <math><msup><mi>x</mi><mn>2</mn></msup></math>.</p>\n");
        assert!(typeset("$$x$$").unwrap().contains(r#"<math display="block">"#));
    }

    #[test]
    fn alignment_needs_no_inline_style() {
        let html = typeset(r"$$\begin{aligned}a&=b\end{aligned}$$").unwrap();
        assert!(
            html.contains(r#"<mtd class="right">"#) && !html.contains("style=\"text"),
            "{html}"
        );
    }

    #[test]
    fn a_broken_formula_is_an_error_with_its_line() {
        for broken in [r"$\betta$", r"$\frac{1}{2$", "$x"] {
            let error = typeset(&format!("Fine.\n\n{broken}")).unwrap_err().to_string();
            assert!(error.starts_with("line 3"), "{error}");
        }
    }
}

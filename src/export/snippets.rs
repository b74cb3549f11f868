//! Text to paste into notes, slides and papers.

use crate::VERSION;
use crate::figure::{latex, plain};
use crate::link::Link;

/// Snippets for one figure of the playground at `base`.
///
/// A link is percent-escaped, so users' text cannot leave it.
pub struct Snippets<'a> {
    /// The address of the page, without a query.
    pub base: &'a str,
    /// The figure's title, in the markup of figure labels.
    pub title: &'a str,
}

impl Snippets<'_> {
    /// An iframe for HTML, Quarto, MyST and reveal.js.
    pub fn iframe(&self, link: &Link) -> String {
        const FIGURE_PIXELS: usize = 460;
        const PIXELS_PER_TWO_CONTROLS: usize = 70;
        let controls = link.get("controls").map_or(0, |names| names.split(';').count());
        let height = match link.get("embed") {
            Some("figure") => FIGURE_PIXELS + PIXELS_PER_TWO_CONTROLS * controls.div_ceil(2),
            _ => 800,
        };
        format!(
            "<iframe src=\"{}\" title=\"{}\" width=\"100%\" height=\"{height}\" style=\"border:0\" \
             loading=\"lazy\" allowfullscreen></iframe>",
            attribute(&link.address(self.base)),
            attribute(&plain(self.title)),
        )
    }

    /// The `<sphere-glass>` element, with the script that defines it.
    pub fn element(&self, link: &Link) -> String {
        let folder = self.base.rfind('/').map_or("", |slash| &self.base[..=slash]);
        format!(
            "<script src=\"{}embed.js\" defer></script>\n<sphere-glass link=\"{}\" title=\"{}\"></sphere-glass>",
            attribute(folder),
            attribute(&link.query()),
            attribute(&plain(self.title)),
        )
    }

    /// A picture that links to its live version. It is named as the PNG download is.
    pub fn latex(&self, link: &Link) -> String {
        let name = |name: &str| {
            link.get(name)
                .unwrap_or_default()
                .replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', "")
        };
        // Escaped like this, an address also survives inside a caption or a beamer frame.
        let escape = |c: char| match c {
            '%' | '#' | '&' => format!("\\{c}"),
            '\\' | '{' | '}' | '^' | '~' | '$' | ' ' => format!("\\%{:02X}", c as u8),
            _ => c.into(),
        };
        let address: String = link.address(self.base).chars().map(escape).collect();
        format!(
            "% Needs \\usepackage{{graphicx,hyperref}} and the figure's PNG.\n\\begin{{figure}}\n  \\centering\n  \
             \\href{{{address}}}{{\\includegraphics[width=\\linewidth]{{{}-{}.png}}}}\n  \
             \\caption{{{}. Made with sphereglass {VERSION}; click the picture to change it.}}\n\\end{{figure}}",
            name("lab"),
            name("figure"),
            latex(self.title),
        )
    }

    pub fn citation(&self, link: &Link) -> String {
        format!(
            "sphereglass, version {VERSION}. {}. {}",
            plain(self.title),
            link.address(self.base)
        )
    }
}

fn attribute(text: &str) -> String {
    text.replace('&', "&amp;").replace('"', "&quot;").replace('<', "&lt;").replace('>', "&gt;")
}

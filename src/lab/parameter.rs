//! The declaration of a parameter.

/// One name in a link, and one control on the page.
#[derive(Clone, Copy)]
pub struct Parameter {
    pub name: &'static str,
    /// In the markup of figure labels; empty where the name serves.
    pub symbol: &'static str,
    /// A few words, in the same markup.
    pub meaning: &'static str,
    /// As it would be typed. Empty means that the parameter may be absent.
    pub default: &'static str,
    pub kind: Kind,
    /// The range and slider, for [`Kind::Number`] and [`Kind::List`].
    pub numeric: Numeric,
    /// Accepted in place of a number; the options of a [`Kind::Choice`].
    pub words: &'static [&'static str],
    /// It shapes figures only, so it stays out of the result's link and is never swept.
    pub view: bool,
    /// Its control is folded away.
    pub advanced: bool,
}

/// What a parameter holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A number. A list or a range makes a sweep.
    Number,
    /// A list or range that the lab takes whole, of at most this many numbers.
    List(usize),
    /// One of the parameter's words.
    Choice,
    /// A polynomial in x or q. A list makes a sweep.
    Mixture,
    /// A function of x. A list makes a sweep.
    Function,
    /// A polynomial in x1, x2…, which stands in for `xi` and sets the default of `n`.
    Hamiltonian,
    /// Pairs such as `0.2:0.3;0.6:0.7`.
    Pairs,
    /// Two ends such as `-1.8..-1.2`.
    Interval,
}

/// Which numbers a parameter accepts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Numeric {
    pub min: f64,
    pub max: f64,
    /// `min` itself is refused.
    pub above_min: bool,
    /// `inf` is accepted besides.
    pub infinite: bool,
    pub integer: bool,
    /// The ends of the slider, if there is one. Typing reaches the whole range.
    pub slider: Option<[f64; 2]>,
    pub log: bool,
}

impl Parameter {
    /// The mixture ξ; change its default with [`Parameter::default`].
    pub const XI: Self = Self::new("xi", "ξ(x)", "Mixture", "x^4", Kind::Mixture);
    /// Goes with [`Parameter::XI`]; see [`Params::scale`](super::Params::scale).
    pub const NORMALISE: Self =
        Self::choice("normalise", "Divide ξ by ξ(1)", &["on", "off"]).advanced();
    /// An explicit Hamiltonian.
    pub const H: Self =
        Self::new("h", "H", "Explicit Hamiltonian in x1, x2…", "", Kind::Hamiltonian).advanced();
    pub const SEED: Self =
        Self::integer("seed", "", "Names the random draws", "1").range(0.0, 9007199254740991.0);

    pub const fn new(
        name: &'static str,
        symbol: &'static str,
        meaning: &'static str,
        default: &'static str,
        kind: Kind,
    ) -> Self {
        let numeric = Numeric {
            min: f64::MIN,
            max: f64::MAX,
            above_min: false,
            infinite: false,
            integer: false,
            slider: None,
            log: false,
        };
        let (view, advanced) = (false, false);
        Self { name, symbol, meaning, default, kind, numeric, words: &[], view, advanced }
    }

    pub const fn real(
        name: &'static str,
        symbol: &'static str,
        meaning: &'static str,
        default: &'static str,
    ) -> Self {
        Self::new(name, symbol, meaning, default, Kind::Number)
    }

    pub const fn integer(
        name: &'static str,
        symbol: &'static str,
        meaning: &'static str,
        default: &'static str,
    ) -> Self {
        let mut parameter = Self::real(name, symbol, meaning, default);
        parameter.numeric.integer = true;
        parameter
    }

    /// One of `words`, by default the first.
    pub const fn choice(
        name: &'static str,
        meaning: &'static str,
        words: &'static [&'static str],
    ) -> Self {
        Self::new(name, "", meaning, words[0], Kind::Choice).or(words)
    }

    pub const fn default(mut self, default: &'static str) -> Self {
        self.default = default;
        self
    }

    /// Accepts `min` to `max`, ends included.
    pub const fn range(mut self, min: f64, max: f64) -> Self {
        (self.numeric.min, self.numeric.max) = (min, max);
        self
    }

    /// Accepts numbers above 0, up to `max`.
    pub const fn positive(mut self, max: f64) -> Self {
        self.numeric.above_min = true;
        self.range(0.0, max)
    }

    /// Accepts `inf` too.
    pub const fn infinite(mut self) -> Self {
        self.numeric.infinite = true;
        self
    }

    /// Accepts these words too, such as `auto`.
    pub const fn or(mut self, words: &'static [&'static str]) -> Self {
        self.words = words;
        self
    }

    pub const fn slider(mut self, low: f64, high: f64) -> Self {
        self.numeric.slider = Some([low, high]);
        self
    }

    pub const fn log_slider(mut self, low: f64, high: f64) -> Self {
        self.numeric.log = true;
        self.slider(low, high)
    }

    /// Hands a list of at most `most` numbers to the lab, in place of a sweep.
    pub const fn list(mut self, most: usize) -> Self {
        self.kind = Kind::List(most);
        self
    }

    /// See the field [`Parameter::view`](struct@Parameter#structfield.view).
    pub const fn view(mut self) -> Self {
        self.view = true;
        self
    }

    /// Folds its control away.
    pub const fn advanced(mut self) -> Self {
        self.advanced = true;
        self
    }
}

use sphereglass::math::expression::Expression;
use sphereglass::math::random::{Key, Stream};

use crate::common::case_count;
use crate::{jumble, pick};

fn value(text: &str, x: f64) -> f64 {
    Expression::parse(text).unwrap_or_else(|why| panic!("{text}: {why}")).eval(x)
}

#[test]
fn precedence_is_the_usual_one() {
    let at_three = [
        ("-x^2", -9.0),
        ("2^x^2", 512.0),
        ("1/2 x^3", 13.5),
        ("2^-x", 0.125),
        ("x-1-1", 1.0),
        ("12/x/2", 2.0),
        ("2(x+1)(x-1)", 16.0),
        ("x^2x", 27.0),
        ("1e-1x", 0.1 * 3.0),
        ("2*-x", -6.0),
        ("||x-5|-7|", 5.0),
        ("2|x||-x|", 18.0),
        ("step(x-3)+step(x)+sign(-x)", 0.0),
        ("max(0,5-x)", 2.0),
    ];
    for (text, expected) in at_three {
        assert_eq!(value(text, 3.0), expected, "{text}");
    }
}

#[test]
fn other_spellings_are_the_clean_formula() {
    let spellings = [
        ("0.25x^3+x^10", "0,25·x³ + x¹⁰"),
        ("0.25x^3+x^10", "$\\xi(x) = .25\\,x^{3} + x^{10}$."),
        ("0.25x^3+x^10", "0{,}25 𝑥**3\u{a0}+\u{200b} X^10"),
        ("(1/2)x^2", "\\tfrac12 x^2"),
        ("(1/2)x^2", "½x²"),
        ("-relu(1-x)^2", "−(1−x)₊²"),
        ("-relu(1-x)^2", "-\\left(1-x\\right)_{+}^{2}"),
        ("-max(0,1-x)", "lambda x: -np.maximum(0, 1 - x)"),
        ("-max(0,1-x)", "-\\max\\{0,1-x\\}"),
        ("-max(0,1-x)", "phi[x_] := -Max[0, 1 - x]"),
        ("erf(x/sqrt(2))", "\\operatorname{erf}\\left(\\frac{x}{\\sqrt{2}}\\right)"),
        ("erf(x/sqrt(2))", "scipy.special.erf(x / math.sqrt(2))"),
        ("sin(2x)*cos(x)", "sin 2x cos x"),
        ("cos(pi*x)^2", "cos²(πx)"),
        ("kappa*x-log(abs(x))", "κx − ln|x|"),
        ("-relu(1-x)", "-[1-x]^{+}"),
        ("-log(1+exp(-x))", "-np.log1p(np.exp(-x))"),
        ("step(x)", "HeavisideTheta[x]"),
        ("x1^2*x2+x12", "x₁² x_2 + x_{12}"),
        ("x1*x2", "x1x2"),
    ];
    for (clean, typed) in spellings {
        assert_eq!(Expression::parse(typed), Ok(Expression::parse(clean).unwrap()), "{typed}");
    }
}

#[test]
fn what_is_unclear_is_refused_with_the_clean_form() {
    let refusals = [
        ("tanhx", "tanh(x)"),
        ("sigmod(x)", "sigmoid"),
        ("wx^4", "w*x"),
        ("x^4 0.1x^6", "operator"),
        ("tanh(0,5x)", "0.5"),
        ("min(0,5,x)", "0.5"),
        ("sin x/2", "sin(x/2)"),
        ("tanh^-1(x)", "ambiguous"),
        ("x>0", "step"),
        ("θ(x-1)exp(-x^2)", "step(…)"),
        ("σ(2x)", "sigma*(…)"),
        ("np.clip(x,-1,1)", "min(max("),
        ("log10(x)", "log(10)"),
        ("(x", "open"),
        ("x)", "bracket"),
        ("1e999", "large"),
        ("", "empty"),
    ];
    for (text, advice) in refusals {
        let message = Expression::parse(text).expect_err(text);
        assert!(message.contains(advice), "{text}: {message}");
    }
}

#[test]
fn nesting_ends_at_the_limit_and_length_does_not() {
    let nested = |depth: usize| format!("{}x{}", "1+2*(".repeat(depth), ")".repeat(depth));
    assert_eq!(value(&nested(200), -1.0), -1.0);
    for text in [nested(201), "2^".repeat(9000) + "2", "sin ".repeat(9000) + "x", "|".repeat(9000)]
    {
        assert!(Expression::parse(&text).unwrap_err().contains("200"));
    }
    assert_eq!(value(&["x"; 50_000].join("+"), 1.0), 50_000.0);
}

#[test]
fn softplus_does_not_overflow() {
    assert!((value("softplus(x)", -0.7) - value("log(1+exp(x))", -0.7)).abs() < 1e-15);
    assert_eq!(value("softplus(x)", 1e4), 1e4);
}

#[test]
fn no_function_hides_an_undefined_argument() {
    for text in ["max(log(x),0)", "min(0,sqrt(x))", "step(log(x))", "sign(sqrt(x))", "log(x)^0"] {
        assert!(value(text, -1.0).is_nan(), "{text}");
    }
}

#[test]
fn switches_vanish_at_kinks_jumps_and_poles() {
    let switches = Expression::parse("abs(x-1)+max(x,2)+step(x+3)+1/(x-4)+x^2").unwrap().switches();
    assert_eq!(switches.len(), 4);
    for (switch, place) in switches.iter().zip([1.0, 2.0, -3.0, 4.0]) {
        assert_eq!(switch.eval(place), 0.0);
    }
}

/// A random polynomial in x, and its value computed without the parser.
fn random_formula(stream: &mut Stream, x: f64, depth: u32) -> (String, f64) {
    if depth == 0 {
        let number = stream.index(9) as f64 / 4.0;
        return pick(stream, &[("x".to_string(), x), (number.to_string(), number)]).clone();
    }
    let ((a, u), (b, v)) =
        (random_formula(stream, x, depth - 1), random_formula(stream, x, depth - 1));
    match stream.index(5) {
        0 => (format!("{a}+{b}"), u + v),
        1 => (format!("{a}-({b})"), u - v),
        2 => (format!("({a})({b})"), u * v),
        3 => (format!("-({a})^2"), -u * u),
        _ => (format!("({a})/4"), u / 4.0),
    }
}

#[test]
fn evaluation_and_expansion_agree_with_arithmetic() {
    for case in 0..case_count(300, 20_000) {
        let mut stream = Key::new(case, "formulas").stream();
        let x = stream.between(-1.0, 1.0);
        let (text, expected) = random_formula(&mut stream, x, 3);
        let formula = Expression::parse(&text).unwrap();
        for got in [formula.eval(x), formula.polynomial(&|_| 0).unwrap().eval(&[x])] {
            assert!((got - expected).abs() <= 1e-11 * (1.0 + expected.abs()), "{text} at {x}");
        }
    }
}

#[test]
fn a_dense_mixture_of_the_highest_degree_expands() {
    let dense = Expression::parse("x^2(1+x)^198").unwrap().polynomial(&|_| 0).unwrap();
    assert_eq!((dense.terms().len(), dense.degree()), (199, 200));
}

#[test]
fn any_text_is_read_or_refused() {
    let pieces: Vec<&str> =
        "x x1 x_ q 1 0 . , e 9e9 + - * ** / ^ ( ) [ } | ² ⁻ ₊ ₁ \\ \\frac \\mathrm{ sin max log √ β = : $ _ é 𝑥 np."
            .split(' ')
            .chain([" "])
            .collect();
    let mut read = 0;
    for case in 0..case_count(30_000, 2_000_000) {
        match Expression::parse(&jumble(&mut Key::new(case, "fuzz").stream(), &pieces, 9)) {
            Ok(formula) => {
                read += 1;
                let _ = (formula.eval(0.3), formula.switches(), formula.polynomial(&|_| 0));
            }
            Err(message) => assert!(message.len() > 15, "{message}"),
        }
    }
    assert!(read > 1000);
}

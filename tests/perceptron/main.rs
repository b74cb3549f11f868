//! The perceptron's variational formula and Gardner's capacity.

mod overlap;

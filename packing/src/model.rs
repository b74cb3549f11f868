//! Predicts a byte from its clues, as up to three choices among 16.
//!
//! This is multinomial logistic regression, learnt as it goes. Each context keeps a score per
//! choice, and the probabilities are the softmax of the weighted sum of those scores. It uses
//! only integers and exactly rounded arithmetic, so every machine gets the same probabilities.

use alloc::boxed::Box;
use alloc::vec;
use core::hint::select_unpredictable;

use bytemuck::cast;
use wide::{f32x8, i16x8, i32x8};

use crate::clues::{Clue, Clues, FIELDS, Field, MOST_CONTEXTS, hash};
use crate::coder::{Coder, Odds};

/// Contexts share 2¹⁸ slots, 8 MB of scores.
const SLOT_BITS: u32 = 18;
const SLOTS: usize = 1 << SLOT_BITS;
/// A slot counts its updates in the low bits of its label. The rest tell contexts apart.
const MOST_UPDATES: u16 = 31;
const AGES: usize = MOST_UPDATES as usize + 1;

/// How far an error moves a score, by the slot's age: a young slot learns fastest.
const RATES: [i16; AGES] = {
    let mut rates = [0; AGES];
    let mut age = 0;
    while age < AGES {
        rates[age] = 200 + 10_000 / (5 + age as i16);
        age += 1;
    }
    rates
};
/// An error moves a weight by this many halvings less than its gradient.
const WEIGHT_DAMPING: u32 = 5;
/// Weights stay within ±3.5, because processors differ on the product of two lowest numbers.
const HEAVIEST: i32 = 7 << 28;
/// A choice that was given over 94% teaches too little to be worth the time.
const NEARLY_CERTAIN: u16 = 30_800;
/// A choice that was given over 75% earns no new context a slot.
const LIKELY: u16 = 24_600;
/// The choice that says that a byte is none of its field's favourites.
const ESCAPE: u8 = 15;

/// A number for each choice. Scores are in units of 2⁻¹¹ bits, and weights of 2⁻²⁹.
type Lanes = [i16x8; 2];

pub struct Model {
    labels: Box<[u16; SLOTS]>,
    scores: Box<[Lanes; SLOTS]>,
    /// By field, context and the age of its slot.
    weights: Box<[[i32; AGES]; FIELDS * MOST_CONTEXTS]>,
}

/// A large array, made without passing through the stack.
fn filled<T: Clone, const LENGTH: usize>(value: T) -> Box<[T; LENGTH]> {
    vec![value; LENGTH].try_into().unwrap_or_else(|_| unreachable!())
}

impl Model {
    pub fn new() -> Self {
        let mut weights = [1 << 29; AGES];
        weights[0] = 0;
        Self { labels: filled(0), scores: filled([i16x8::ZERO; 2]), weights: filled(weights) }
    }

    /// Writes the byte `known`, or ignores it and reads one. Returns the byte.
    pub fn code<C: Coder>(&mut self, coder: &mut C, field: Field, clues: &Clues, known: u8) -> u8 {
        let (favourites, contexts) = field.plan();
        let mut keys = [0; MOST_CONTEXTS];
        let mut seed = hash(clues[Clue::Prefix], field as u32);
        for (key, &[first, second]) in keys.iter_mut().zip(contexts) {
            seed = seed.wrapping_add(0x3c6e_f372);
            *key = hash(hash(seed, clues[first]), clues[second]);
        }
        let keys = &keys[..contexts.len()];
        if let Some(favourites) = favourites {
            let place = favourites.iter().position(|&byte| C::PACKS && byte == known);
            let place = self.choose(coder, field, keys, 17, place.map_or(ESCAPE, |at| at as u8));
            if let Some(&byte) = favourites.get(usize::from(place)) {
                return byte;
            }
        }
        let high = self.choose(coder, field, keys, 16, known >> 4);
        high << 4 | self.choose(coder, field, keys, high.into(), known & 15)
    }

    /// Codes one choice and learns from it. `question` tells a byte's choices apart.
    #[inline(never)]
    fn choose(
        &mut self,
        coder: &mut impl Coder,
        field: Field,
        keys: &[u32],
        question: u32,
        known: u8,
    ) -> u8 {
        let weights = &mut self.weights[field as usize * MOST_CONTEXTS..];
        let mut found = [(0, 0); MOST_CONTEXTS];
        let mut total = [i16x8::ZERO; 2];
        for ((key, found), weights) in keys.iter().zip(&mut found).zip(weights.iter()) {
            let key = key.wrapping_add(question.wrapping_mul(0x9e37_79b1));
            let (slot, label) = find(&self.labels, key);
            *found = (slot, label);
            // The weight for age 0 is 0, so another context's scores count for nothing.
            let weight = i16x8::splat((weights[usize::from(label & MOST_UPDATES)] >> 16) as i16);
            for (total, scores) in total.iter_mut().zip(self.scores[slot]) {
                *total = total.saturating_add(scores.mul_scale_round(weight));
            }
        }

        let odds = softmax(total);
        let choice = coder.code(&odds, known);
        let chance = odds[usize::from(choice & 15)];
        if chance > NEARLY_CERTAIN {
            return choice;
        }
        let choices: Lanes = cast([0_i16, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);
        let errors = [0, 1].map(|half| {
            let outcome = choices[half].simd_eq(i16x8::splat(choice.into())) & i16x8::MAX;
            outcome - cast::<_, Lanes>(odds)[half]
        });
        for (&(slot, label), weights) in found[..keys.len()].iter().zip(weights) {
            let age = label & MOST_UPDATES;
            if age == 0 && chance > LIKELY {
                continue;
            }
            self.labels[slot % SLOTS] = label + u16::from(age < MOST_UPDATES);
            let scores = &mut self.scores[slot % SLOTS];
            let own = scores.map(|half| half & i16x8::splat(-i16::from(age > 0)));
            let agreement = (own[0].dot(errors[0]) + own[1].dot(errors[1])).reduce_add();
            let weight = &mut weights[usize::from(age)];
            *weight = (*weight + (agreement >> WEIGHT_DAMPING)).clamp(-HEAVIEST, HEAVIEST);
            let rate = i16x8::splat(RATES[usize::from(age)]);
            *scores =
                [0, 1].map(|half| own[half].saturating_add(errors[half].mul_scale_round(rate)));
        }
        choice
    }
}

/// The slot of a context, and its label. A new context gets the younger of two slots, and age 0.
#[inline(always)]
fn find(labels: &[u16; SLOTS], key: u32) -> (usize, u16) {
    let name = (key << 3) as u16 & !MOST_UPDATES;
    let first = (key >> (32 - SLOT_BITS)) as usize;
    // Selections, because a processor could not foresee branches here.
    let claim = |slot: usize| {
        let age = labels[slot] ^ name;
        select_unpredictable(age <= MOST_UPDATES, AGES as u16, !age & MOST_UPDATES)
    };
    let slot = first ^ usize::from(claim(first ^ 1) > claim(first));
    (slot, select_unpredictable(labels[slot] ^ name <= MOST_UPDATES, labels[slot], name))
}

/// Probabilities in proportion to 2^score, for scores in units of 2⁻⁹ bits.
#[inline(always)]
fn softmax(scores: Lanes) -> Odds {
    // Read as a float's exponent and mantissa, a score is its own power of two, within 6%.
    let powers: [f32x8; 2] =
        scores.map(|half| cast((i32x8::from_i16x8(half) << 14) + i32x8::splat(127 << 23)));
    let [a, b, c, d, e, f, g, h] = (powers[0] + powers[1]).to_array();
    // The scale leaves room to round each, and to add one unit to it.
    let scale = f32x8::splat(32_740.0 / (((a + e) + (b + f)) + ((c + g) + (d + h))));
    // Adding 2²³ + 1 does both, and leaves the result in the low bits of the float.
    let shift = f32x8::splat(8_388_609.0);
    cast(powers.map(|half| {
        i16x8::from_i32x8_saturate(cast::<_, i32x8>(half * scale + shift) & i32x8::splat(0xffff))
    }))
}

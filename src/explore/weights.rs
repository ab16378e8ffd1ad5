//! Weighted choice.

use fastrand::Rng;

/// The place of one of `weights`, each as likely as it is large. There must be at least one.
pub fn pick(weights: &[f64], random: &mut Rng) -> usize {
    let mut left = random.f64() * weights.iter().sum::<f64>();
    let is_reached = |weight: &f64| {
        left -= weight;
        left < 0.0
    };
    weights.iter().position(is_reached).unwrap_or(weights.len() - 1)
}

/// Each weight as a part of them all.
pub fn shares(weights: &[f64]) -> impl Iterator<Item = f64> {
    let total = weights.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    weights.iter().map(move |weight| weight / total)
}

/// `base` to a power that is a whole number of quarters. Unlike `powf`, it is the same on every computer.
pub fn power(base: f64, exponent: f64) -> f64 {
    let root = base.sqrt().sqrt();
    (0..(exponent * 4.0) as u32).fold(1.0, |product, _| product * root)
}

//! Property tests try the same cases in every run. `PROPTEST_RNG_SEED` picks others.

use proptest::test_runner::{Config, RngSeed};

pub fn seeded(cases: u32) -> Config {
    let config = Config::default();
    let rng_seed =
        if config.rng_seed == RngSeed::Random { RngSeed::Fixed(8) } else { config.rng_seed };
    Config { cases, rng_seed, failure_persistence: None, ..config }
}

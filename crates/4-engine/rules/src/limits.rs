//! How large the things that users write may be.

/// The longest rule, in bytes.
pub const MAX_BYTES: usize = 1 << 20;

/// The most words, numbers and signs in a rule.
pub const MAX_TOKENS: usize = 100_000;

/// How deep brackets, calls and CASEs may nest.
pub const MAX_NESTING: usize = 200;

/// How many features may stand on each other.
pub const MAX_FEATURE_DEPTH: usize = 500;

/// The longest name of a feature or a rule.
pub const MAX_NAME_LENGTH: usize = 64;

/// With fewer groups than this, a row's group is a small number that the graph works out. A
/// partition needs that.
pub const MAX_NUMBERED_GROUPS: i128 = 1 << 15;

//! Columns, groups and counts beyond 32 bits, which no small table reaches.

use std::sync::Arc;

use arrow_array::Int64Array;
use endlab_rules::{Cell, Outputs, Sampling, Scope, Tally, WantedTally};
use endlab_table::{ArrayRef, Column, Kind, Role, Scalar, Text, arrays};

const VALUES: [i64; 4] = [1, (1 << 32) + 1, (1 << 32) + 1, i64::MAX];

fn scope() -> Scope {
    Scope::new(
        &[Column::new(
            "seen",
            Kind::Int(0, i64::MAX),
            Role::Detail,
            "A count",
        )],
        &[],
    )
}

/// The values of an expression over [`VALUES`], each with its number of rows.
fn groups(sql: &str) -> Vec<(Scalar, u64)> {
    let mut scope = scope();
    let key = scope.expression(&Text::new("key", sql)).unwrap();
    let tallies = vec![WantedTally {
        grouping: scope.grouping(None, &[&key]),
        examples: 0,
    }];

    let seen: ArrayRef = Arc::new(Int64Array::from(VALUES.to_vec()));
    let batch = arrays::batch(VALUES.len(), [("seen", seen)]);
    let sampling = Sampling {
        batch: 0,
        scan_rows: VALUES.len(),
    };
    let evaluation = scope
        .program(Outputs {
            tallies,
            ..Outputs::default()
        })
        .evaluate(&batch, sampling);

    evaluation.tallies[0]
        .cells
        .iter()
        .map(|(key, cell)| (key[0].clone(), cell.rows))
        .collect()
}

#[test]
fn a_wide_column_keeps_its_high_bits() {
    let int = Scalar::Int;

    assert_eq!(
        groups("seen"),
        [(int(1), 1), (int((1 << 32) + 1), 2), (int(i64::MAX), 1)]
    );
    assert_eq!(
        groups("seen = 1"),
        [(Scalar::Bool(false), 3), (Scalar::Bool(true), 1)]
    );
    assert_eq!(
        groups("(seen - 1) // 4294967296"),
        [(int(0), 1), (int(1), 2), (int(i32::MAX.into()), 1)]
    );
    assert_eq!(groups("least(seen, 7)::INT"), [(int(1), 1), (int(7), 3)]);
}

#[test]
fn a_wide_column_is_a_bigint() {
    let refusal = |sql| {
        scope()
            .expression(&Text::new("key", sql))
            .unwrap_err()
            .to_string()
    };

    assert!(refusal("seen + 1").contains("64 bits"));
    assert!(refusal("seen::INT").contains("32 bits"));
}

#[test]
fn tallies_add_up_beyond_32_bits() {
    let tally = || {
        Tally::from(vec![(
            vec![Scalar::Null],
            Cell {
                rows: u32::MAX.into(),
                examples: Vec::new(),
            },
        )])
    };

    let mut sum = tally();
    sum.merge(tally(), 0);

    assert_eq!(sum.rows(), 2 * u64::from(u32::MAX));
}

use crate::{Isa, Lanes, Simd, Vector, dispatch};

#[inline(always)]
fn every_operation<V: Vector>(_: Simd<V>, input: &[Lanes; 8]) -> Vec<Lanes> {
    let rows = input.each_ref().map(V::load);
    let [a, b, c, ..] = rows;
    let mut results = vec![
        a & b,
        a | b,
        a ^ b,
        a.and_not(b),
        a.select(b, c),
        a.reverse_lanes(),
        a.swap_bytes(),
    ];
    results.extend([
        a.reverse_bits_in_bytes(),
        V::from_lane_bits(input[0].0[0] as u8),
        V::splat(a.top_bits().into()),
    ]);
    results.extend([
        a.shift(9),
        a.shift(-17),
        a.shift_lanes(1),
        a.shift_lanes(2),
        a.shift_lanes(-1),
        a.shift_lanes(-2),
    ]);
    results.extend(V::transpose(rows));
    results.extend([
        a.add_bytes(b),
        V::splat(a.negative_bytes()),
        V::splat((a & b & c).zero_bytes()),
    ]);
    results.extend(
        [0, u64::MAX, input[1].0[0]].map(|mask| V::splat(V::extract_bits(input[0].0[0], mask))),
    );
    for lanes in [0, 1, 16, 128] {
        results.push(V::splat((a & V::from_lane_bits(lanes)).is_zero().into()));
    }
    results.into_iter().map(V::lanes).collect()
}

#[test]
fn every_instruction_set_agrees_with_plain_words() {
    let mut random = fastrand::Rng::with_seed(1);
    let available = Isa::available();
    for _ in 0..100 {
        let input = [(); 8].map(|()| Lanes([(); 8].map(|()| random.u64(..))));
        let expected = dispatch!(available[available.len() - 1], every_operation(&input));
        assert_eq!(expected[7].0[3], input[0].0[3].reverse_bits().swap_bytes());
        for &isa in &available {
            assert_eq!(
                dispatch!(isa, every_operation(&input)),
                expected,
                "{}",
                isa.name()
            );
        }
    }
}

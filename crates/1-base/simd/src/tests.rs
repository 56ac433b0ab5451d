//! Each instruction set of this processor against the portable one, and that against examples.

use std::array::from_fn;

use crate::dispatch;
use crate::isa::Isa;
use crate::packing::{LONGEST, PACKING_SLACK};
use crate::portable::Portable;
use crate::token::Simd;
use crate::vector::{Lanes, Vector};

/// What one operation gave. A result that is not a vector is spread over all lanes.
#[derive(PartialEq, Debug)]
struct Answer {
    operation: &'static str,
    lanes: Lanes,
}

#[inline(always)]
fn every_operation<V: Vector>(_: Simd<V>, input: &[Lanes; 8]) -> Vec<Answer> {
    let vectors = input.each_ref().map(V::load);
    let [a, b, c, ..] = vectors;
    let word = input[0].0[0];

    let mut answers = Vec::new();
    let mut record = |operation, vector: V| {
        let lanes = vector.lanes();
        answers.push(Answer { operation, lanes });
    };

    record("and", a & b);
    record("or", a | b);
    record("xor", a ^ b);
    record("and_not", a.and_not(b));
    record("select", a.select(b, c));
    record("reverse_lanes", a.reverse_lanes());
    record("swap_bytes", a.swap_bytes());
    record("reverse_bits_in_bytes", a.reverse_bits_in_bytes());
    record("from_lane_bits", V::from_lane_bits(word as u8));
    record("top_bits", V::splat(a.top_bits().into()));
    record("add_bytes", a.add_bytes(b));
    record("negative_bytes", V::splat(a.negative_bytes()));
    record("zero_bytes", V::splat((a & b & c).zero_bytes()));

    record("transpose_bits", a.transpose_bits());
    record("bytes_where", V::bytes_where(word, 0x85));

    for bits in [0, u64::MAX, word] {
        let mut places = [0; 64];
        V::write_places(bits, &mut places);
        let expected = (0..64).filter(|&bit| bits >> bit & 1 == 1);
        assert!(expected.eq(places[..bits.count_ones() as usize].iter().copied()));
    }
    for by in [9, -17] {
        record("shift", a.shift(by));
    }
    for by in -2..=2 {
        record("shift_lanes", a.shift_lanes(by));
    }
    for vector in V::transpose(vectors) {
        record("transpose", vector);
    }
    for mask in [0, u64::MAX, input[1].0[0]] {
        record("extract_bits", V::splat(V::extract_bits(word, mask)));
        record("deposit_bits", V::splat(V::deposit_bits(word, mask)));
    }
    for kept_lanes in [0, 1, 16, 128] {
        let is_zero = (a & V::from_lane_bits(kept_lanes)).is_zero();
        record("is_zero", V::splat(is_zero.into()));
    }

    answers
}

#[test]
fn every_instruction_set_agrees_with_plain_words() {
    let mut random = fastrand::Rng::with_seed(1);

    for _ in 0..100 {
        let input = from_fn(|_| Lanes(from_fn(|_| random.u64(..))));
        let expected = every_operation(Simd::<Portable>::vouch(), &input);

        let reversed = input[0].0[3].reverse_bits().swap_bytes();
        assert_eq!(expected[7].operation, "reverse_bits_in_bytes");
        assert_eq!(expected[7].lanes.0[3], reversed);

        for isa in Isa::available() {
            let answers = dispatch!(isa, every_operation(&input));
            for (answer, expected) in answers.iter().zip(&expected) {
                assert_eq!(answer, expected, "{}", isa.name());
            }
        }
    }
}

/// The bytes that some vectors are packed into, once it is sure that they come back from those.
#[inline(always)]
fn packed<V: Vector>(_: Simd<V>, input: &[Lanes; 8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    V::pack(input.each_ref().map(V::load), &mut bytes);

    let with_slack = [&bytes[..], &[0xff; PACKING_SLACK]].concat();
    let mut rest = &with_slack[..];
    assert_eq!(V::unpack(&mut rest).map(V::lanes), *input);
    assert_eq!(rest.len(), PACKING_SLACK);
    bytes
}

#[test]
fn vectors_are_packed_into_as_many_bytes_as_they_need() {
    let empty = [Lanes::default(); 8];
    let mut two_bytes = empty;
    two_bytes[5].0[1] = 0x0300_0000_0080_0000;
    let full = [Lanes([u64::MAX; 8]); 8];

    for isa in Isa::available() {
        assert_eq!(dispatch!(isa, packed(&empty)).len(), 8);
        assert_eq!(dispatch!(isa, packed(&two_bytes)).len(), 8 + 1 + 2);
        assert_eq!(dispatch!(isa, packed(&full)).len(), LONGEST);
    }
}

#[test]
fn every_instruction_set_packs_into_the_same_bytes() {
    let mut random = fastrand::Rng::with_seed(2);

    for one_in in 1..100 {
        let bytes: [u8; 512] = from_fn(|_| random.u8(..) * u8::from(random.u8(..one_in) == 0));
        let input = bytemuck::cast(bytes);
        let expected = packed(Simd::<Portable>::vouch(), &input);

        for isa in Isa::available() {
            assert_eq!(dispatch!(isa, packed(&input)), expected, "{}", isa.name());
        }
    }
}

#[test]
fn the_bits_of_a_lane_are_transposed_and_spread() {
    let bit_1_of_byte_6 = Portable::splat(1 << (8 * 6 + 1));
    assert_eq!(bit_1_of_byte_6.transpose_bits().lanes().0[0], 1 << (8 + 6));

    assert_eq!(
        Portable::bytes_where(0b101, 7).to_bytes()[..4],
        [7, 0, 7, 0]
    );
}

#[test]
fn lanes_that_are_shifted_in_are_zero() {
    let vector = Portable::load(&Lanes([1, 2, 3, 4, 5, 6, 7, 8]));

    assert_eq!(vector.shift_lanes(2).lanes().0, [0, 0, 1, 2, 3, 4, 5, 6]);
    assert_eq!(vector.shift_lanes(-1).lanes().0, [2, 3, 4, 5, 6, 7, 8, 0]);
}

#[test]
fn the_bits_under_a_mask_close_up() {
    assert_eq!(Portable::extract_bits(0xabcd, 0xf0f0), 0xac);
    assert_eq!(Portable::deposit_bits(0xac, 0xf0f0), 0xa0c0);
}

#[test]
fn each_byte_answers_in_its_own_bit() {
    let mut bytes = [1_u8; 64];
    bytes[9] = 0;
    bytes[63] = 0x80;
    let vector = Portable::load(&bytemuck::cast(bytes));

    assert_eq!(vector.zero_bytes(), 1 << 9);
    assert_eq!(vector.negative_bytes(), 1 << 63);
}

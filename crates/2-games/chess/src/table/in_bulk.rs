//! The columns of an ending's rows that are picked by their keys, or that moves lead to.

use endlab_solver::{Material, MoveKind};
use endlab_table::arrays::{NULL_BYTE, of_bytes};
use endlab_table::{ArrayRef, Result};
use shakmaty::{Chess, Position};

use crate::boards::{Mobility, Part, Positions};
use crate::columns::{Aspect, Field, ManName};
use crate::notation::name::MAX_MEN;
use crate::probe::Prober;
use crate::situations::{Answers, Situation, arrays_of};

/// An array for each field. The men have the names that they have in `material`. The few fields that
/// need a whole board are made from the `situations`, which are the same positions.
pub fn arrays_in_bulk(
    prober: &Prober,
    material: &Material,
    positions: &Positions,
    situations: impl Fn() -> Vec<Situation>,
    fields: &[Field],
) -> Result<Vec<ArrayRef>> {
    let answers = Answers::new(prober, positions, fields)?;

    let mut made = None;
    let mut array = |field: Field| match bytes_of(material, positions, field) {
        Some(bytes) => Ok(of_bytes(&field.column(MAX_MEN).kind, bytes)),
        None if Answers::has(field) => answers.array(field),
        None => {
            let situations = Vec::from_iter(made.get_or_insert_with(&situations).iter());
            Ok(arrays_of(prober, &situations, &[field])?.remove(0))
        }
    };
    fields.iter().map(|&field| array(field)).collect()
}

/// A field that the men's squares tell, if it can be made without whole boards.
fn bytes_of(material: &Material, positions: &Positions, field: Field) -> Option<Vec<u8>> {
    Some(match field {
        Field::Of(man, aspect) => {
            positions.plain_column(|part| aspects(material, part, man, aspect))
        }
        Field::Turn => positions.white_to_move(),
        Field::InCheck => positions.plain_column(|part| part.boards.in_check()),
        Field::Moves(MoveKind::Legal) => of_moves(positions, Mobility::count, |it| {
            it.legal_moves().len() as u8
        }),
        // A right to take en passant is a right to capture.
        Field::CanCapture => of_moves(positions, |it| it.can_capture().into(), |_| 1),
        Field::Quiet => of_moves(positions, |it| is_quiet(it).into(), |_| 0),
        Field::CanPromote => {
            positions.plain_column(|part| part.boards.read_mobility(|it| it.can_promote().into()))
        }
        _ => return None,
    })
}

fn of_moves(
    positions: &Positions,
    read: impl Fn(&Mobility) -> u8 + Copy,
    with_en_passant: impl Fn(&Chess) -> u8,
) -> Vec<u8> {
    positions.column(|part| part.boards.read_mobility(read), with_en_passant)
}

#[inline(always)]
fn is_quiet(moves: &Mobility) -> bool {
    !moves.is_check && !moves.can_capture() && !moves.can_promote()
}

fn aspects(material: &Material, part: &Part, name: ManName, aspect: Aspect) -> Vec<u8> {
    let Some(man) = part.heirs[name.index_in(material).0] else {
        return vec![NULL_BYTE; part.boards.len()];
    };

    match aspect {
        Aspect::Square => part.boards.squares[man.0].clone(),
        Aspect::Attacked => part.boards.attacked(man, !name.piece.color),
        Aspect::Defended => part.boards.attacked(man, name.piece.color),
    }
}

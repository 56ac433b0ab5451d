//! Legal positions of any endings, each with its clock, and perhaps a right to take en passant.

use endlab_simd::vectorise;
use endlab_solver::{Few, ManIndex, Material, Square};
use rustc_hash::FxHashMap;
use shakmaty::{Chess, Color, EnPassantMode, Position};

use super::Boards;
use crate::scan::canonical::{MaterialCode, material_of, squares_in_order};

/// Positions in rows, which are held ending by ending.
pub struct Positions {
    /// Where several parts have a row, the last one counts.
    pub parts: Vec<Part>,
    /// The plies since a capture or a pawn move, or the most that a byte holds.
    pub clocks: Vec<u8>,
    /// The few rows in which a pawn may be taken en passant. Their parts have them without that right.
    pub with_rights: Vec<(usize, Chess)>,
}

/// Some of the positions, all with the same men.
pub struct Part {
    pub boards: Boards,
    /// The row of each board. Only the first part can do without, and then has every row.
    rows: Option<Vec<usize>>,
    /// If moves have led here, then for each man before them, which one it is now. A man that was
    /// taken or promoted is none.
    pub heirs: Few<Option<ManIndex>>,
}

impl Part {
    pub fn empty(material: Material) -> Self {
        Self {
            heirs: material.indices().map(Some).collect(),
            boards: Boards::empty(material),
            rows: Some(Vec::new()),
        }
    }

    #[inline]
    pub fn push(&mut self, row: usize, squares: impl IntoIterator<Item = Square>, turn: Color) {
        self.boards.push(squares, turn);
        self.rows.get_or_insert_default().push(row);
    }

    /// The row that a board is.
    #[inline]
    pub fn row(&self, board: usize) -> usize {
        self.rows.as_ref().map_or(board, |rows| rows[board])
    }
}

impl Positions {
    pub fn of_boards(boards: Boards, clocks: Vec<u8>) -> Self {
        let part = Part {
            heirs: boards.material.indices().map(Some).collect(),
            boards,
            rows: None,
        };
        Self {
            parts: vec![part],
            clocks,
            with_rights: Vec::new(),
        }
    }

    /// Each position must have few enough men for a table.
    pub fn of(positions: &[&Chess]) -> Self {
        let mut all = Self {
            parts: Vec::new(),
            clocks: Vec::with_capacity(positions.len()),
            with_rights: Vec::new(),
        };
        let mut part_of_code = FxHashMap::default();

        vectorise(
            #[inline(always)]
            || {
                for (row, &position) in positions.iter().enumerate() {
                    let code = MaterialCode::of(position.board());
                    let part = *part_of_code.entry(code).or_insert(all.parts.len());
                    all.add(row, position, part);
                }
            },
        );
        all
    }

    /// Adds a position to a part, which may be the next new one.
    #[inline(always)]
    fn add(&mut self, row: usize, position: &Chess, part: usize) {
        if part == self.parts.len() {
            self.parts.push(Part::empty(material_of(position.board())));
        }
        let part = &mut self.parts[part];
        let squares = squares_in_order(position.board(), &part.boards.material);
        part.push(row, squares, position.turn());

        self.clocks
            .push(position.halfmoves().try_into().unwrap_or(u8::MAX));
        if position.maybe_ep_square().is_some()
            && position.ep_square(EnPassantMode::Legal).is_some()
        {
            self.with_rights.push((row, position.clone()));
        }
    }

    pub fn len(&self) -> usize {
        self.clocks.len()
    }

    /// The same rows, with the colours swapped where that makes White the stronger side. All that one
    /// stored table answers for is then in one part, so none of its blocks is read twice.
    pub fn as_stored(&self) -> Self {
        let mut parts: Vec<Part> = Vec::new();

        for part in &self.parts {
            let material = part.boards.material.stored();
            let joined = match parts.iter().position(|it| it.boards.material == material) {
                Some(known) => &mut parts[known],
                None => parts.push_mut(Part::empty(material)),
            };
            joined.boards.append_as_stored(&part.boards);
            let rows = (0..part.boards.len()).map(|board| part.row(board));
            joined.rows.get_or_insert_default().extend(rows);
        }
        Self {
            parts,
            clocks: self.clocks.clone(),
            with_rights: self.with_rights.clone(),
        }
    }

    /// A value for each row, given those of each part's boards.
    pub fn gather<T: Copy + Default>(&self, of_parts: impl IntoIterator<Item = Vec<T>>) -> Vec<T> {
        let mut values = Vec::new();
        for (part, of_part) in self.parts.iter().zip(of_parts) {
            let Some(rows) = &part.rows else {
                values = of_part;
                continue;
            };

            values.resize(self.len(), T::default());
            for (&row, value) in rows.iter().zip(of_part) {
                values[row] = value;
            }
        }
        values
    }

    /// A column that no right to take en passant can change.
    pub fn plain_column(&self, of_part: impl Fn(&Part) -> Vec<u8>) -> Vec<u8> {
        self.gather(self.parts.iter().map(of_part))
    }

    /// A column, given its values in a part, and its value in a position with such a right.
    pub fn column(
        &self,
        of_part: impl Fn(&Part) -> Vec<u8>,
        of_position: impl Fn(&Chess) -> u8,
    ) -> Vec<u8> {
        let mut values = self.plain_column(of_part);
        for (row, position) in &self.with_rights {
            values[*row] = of_position(position);
        }
        values
    }

    /// 1 where White is to move, and else 0.
    pub fn white_to_move(&self) -> Vec<u8> {
        self.plain_column(|part| part.boards.white_to_move.clone())
    }
}

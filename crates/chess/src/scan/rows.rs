//! The rows of a chess table, a batch at a time.

use std::cell::OnceCell;
use std::sync::Arc;

use arrow_array::builder::StringBuilder;
use arrow_array::{BooleanArray, Int8Array, Int16Array};
use arrow_buffer::{BooleanBuffer, BooleanBufferBuilder, Buffer, NullBuffer};
use endlab_simd::{Isa, dispatch};
use endlab_solver::layout::Place;
use endlab_solver::{Bitmap, Block, Demand, Layout, Metric, Symmetry, Values, ones};
use endlab_table::{ArrayRef, RecordBatch, Result, Scan, arrays};

use crate::Tablebase;
use crate::notation::fen::write_fen;
use crate::scan::blocks::Stretch;
use crate::scan::canonical::{image, rank, symmetries};
use crate::scan::columns::{Field, metrics};
use crate::scan::expand::{SLACK, bit_squares, cell_counts, chosen_bits, numbers, word_squares};
use crate::scan::promotions::promoting_cells;

pub struct ChessScan {
    pub tablebase: Arc<Tablebase>,
    pub layout: Layout,
    pub fields: Vec<(Field, String)>,
    pub canonical: bool,
    pub batches: Vec<Vec<Stretch>>,
    /// One for each metric that the fields need.
    pub solved: Vec<endlab_solver::Solution>,
}

impl Scan for ChessScan {
    fn sizes(&self) -> Vec<usize> {
        self.batches
            .iter()
            .map(|batch| {
                batch
                    .iter()
                    .map(|stretch| stretch.rows().count() * 4096)
                    .sum()
            })
            .collect()
    }

    fn solve(&mut self, batches: &[usize]) -> Result<()> {
        let stretches = batches.iter().flat_map(|&batch| &self.batches[batch]);
        let mut slices: Vec<_> = stretches
            .map(|stretch| self.layout.stored(stretch.key).0)
            .collect();
        slices.sort_unstable();
        slices.dedup();
        let question = Demand {
            material: self.layout.material().clone(),
            slices,
        };
        let fields: Vec<_> = self.fields.iter().map(|(field, _)| *field).collect();
        self.solved = metrics(&fields)
            .into_iter()
            .map(|metric| self.tablebase.solve(&question, metric))
            .collect();
        Ok(())
    }

    fn batch(&self, index: usize) -> RecordBatch {
        let parts: Vec<_> = self.batches[index]
            .iter()
            .map(|&stretch| self.part(stretch))
            .collect();
        let batch = Batch {
            scan: self,
            rows: parts.iter().flat_map(|part| &part.counts).sum(),
            parts,
        };
        arrays::batch(
            batch.rows,
            self.fields
                .iter()
                .map(|(field, name)| (name.as_str(), batch.column(*field))),
        )
    }
}

/// The blocks of one stretch, turned as they stand on the board.
struct Part {
    stretch: Stretch,
    rows: Vec<usize>,
    /// The values by each metric, and those with the other side to move.
    values: Vec<Values>,
    after_pass: OnceCell<Values>,
    /// The cells where the mover can promote.
    promoting: OnceCell<Bitmap>,
    /// The cells that are rows, and how many each block has.
    chosen: Bitmap,
    counts: Vec<usize>,
    /// Those that are their own mirror image.
    symmetric: Bitmap,
}

impl ChessScan {
    fn view(
        &self,
        table: usize,
        stretch: Stretch,
        turn: shakmaty::Color,
        rows: &[usize],
    ) -> Values {
        let (key, symmetry) = self.layout.stored(stretch.key);
        self.solved[table].slices[&key][turn].view(symmetry, rows)
    }

    fn part(&self, stretch: Stretch) -> Part {
        let rows: Vec<_> = stretch.rows().collect();
        let values: Vec<_> = (0..self.solved.len())
            .map(|table| self.view(table, stretch, stretch.turn, &rows))
            .collect();
        let mut chosen = values[0].not_won.clone();
        for ((block, not_lost), &row) in chosen.iter_mut().zip(values[0].not_lost.iter()).zip(&rows)
        {
            block
                .words_mut()
                .iter_mut()
                .zip(not_lost.words())
                .for_each(|(word, not_lost)| *word |= not_lost);
            self.keep_twins_in_order(block, stretch, row);
        }
        let symmetric = if self.canonical {
            self.keep_canonical(&mut chosen, stretch, &rows)
        } else {
            Bitmap::default()
        };
        let counts = dispatch!(Isa::current(), cell_counts(&chosen));
        Part {
            stretch,
            rows,
            values,
            after_pass: OnceCell::new(),
            promoting: OnceCell::new(),
            chosen,
            counts,
            symmetric,
        }
    }

    /// Twins are on neighbouring axes, the earlier one further in.
    fn keep_twins_in_order(&self, block: &mut Block, stretch: Stretch, row: usize) {
        let layout = &self.layout;
        for later in layout
            .axes()
            .iter()
            .copied()
            .filter(|&man| layout.material().is_later_twin(man))
        {
            match (
                layout.place(later - 1),
                layout.outer_square(later, stretch.key, row),
            ) {
                (Place::Bit, _) => block
                    .words_mut()
                    .iter_mut()
                    .enumerate()
                    .for_each(|(square, word)| *word &= (1 << square) - 1),
                (Place::Word, Some(square)) => block.words_mut()[usize::from(square)..].fill(0),
                _ => {}
            }
        }
    }

    /// A stored slice is the least of its images, so only a symmetry that leaves it in place can find a lesser cell.
    fn keep_canonical(&self, chosen: &mut Bitmap, stretch: Stretch, rows: &[usize]) -> Bitmap {
        let (layout, material) = (&self.layout, self.layout.material());
        let fixed = layout.squares(stretch.key, 0);
        let leaves_in_place =
            |symmetry: &&Symmetry| layout.key(&image(material, &fixed, **symmetry)) == stretch.key;
        let others: Vec<_> = symmetries(material)[1..]
            .iter()
            .filter(leaves_in_place)
            .collect();
        let mut symmetric = Bitmap::zeroed(if others.is_empty() { 0 } else { rows.len() });
        for ((block, symmetric), row) in chosen.iter_mut().zip(symmetric.iter_mut()).zip(rows) {
            let mut squares = layout.squares(stretch.key, row << 12);
            for (word, (cells, symmetric)) in block
                .words_mut()
                .iter_mut()
                .zip(symmetric.words_mut())
                .enumerate()
            {
                for bit in ones(*cells) {
                    (squares[layout.axes()[0]], squares[layout.axes()[1]]) =
                        (bit as u8, word as u8);
                    let rank_after =
                        |symmetry| rank(material, &image(material, &squares, symmetry));
                    let (own, least_other) = (
                        rank_after(Symmetry::IDENTITY),
                        others.iter().map(|&&other| rank_after(other)).min(),
                    );
                    *cells &= !(u64::from(least_other < Some(own)) << bit);
                    *symmetric |= u64::from(least_other == Some(own)) << bit;
                }
            }
        }
        symmetric
    }
}

struct Batch<'a> {
    scan: &'a ChessScan,
    parts: Vec<Part>,
    rows: usize,
}

static UNWRITTEN: Bitmap = Bitmap::UNWRITTEN;

impl Batch<'_> {
    fn column(&self, field: Field) -> ArrayRef {
        let truths = |bits| Arc::new(BooleanArray::new(bits, None));
        match field {
            Field::Square(man) => Arc::new(Int8Array::new(
                Buffer::from_vec(self.squares(man)).into(),
                None,
            )),
            Field::Turn => truths(self.turns()),
            Field::Outcome | Field::Outcome50 | Field::OutcomeAfterPass => self.outcomes(field),
            Field::Depth(metric) => self.depths(metric),
            Field::InCheck => truths(!&self.pass_is_legal()),
            Field::CanCapture => truths(self.mark(Metric::Captures, 0)),
            Field::CanPromote => truths(self.can_promote()),
            Field::Quiet => truths(self.quiet()),
            Field::Fen => self.fens(),
            Field::Weight => {
                let whole = if self.scan.canonical {
                    symmetries(self.scan.layout.material()).len() as i8
                } else {
                    1
                };
                let weights = self
                    .bits(|part| &part.symmetric)
                    .iter()
                    .map(|symmetric| whole >> u8::from(symmetric))
                    .collect();
                Arc::new(Int8Array::new(weights, None))
            }
        }
    }

    fn bits<'p>(&'p self, plane: impl Fn(&'p Part) -> &'p Bitmap) -> BooleanBuffer {
        let planes: Vec<_> = self
            .parts
            .iter()
            .map(|part| (plane(part), &part.chosen))
            .collect();
        dispatch!(Isa::current(), chosen_bits(&planes, self.rows))
    }

    fn table(&self, metric: Metric) -> usize {
        self.scan
            .solved
            .iter()
            .position(|table| table.metric == metric)
            .unwrap_or(0)
    }

    fn mark(&self, metric: Metric, bit: usize) -> BooleanBuffer {
        let table = self.table(metric);
        self.bits(|part| part.values[table].marks.get(bit).unwrap_or(&UNWRITTEN))
    }

    fn after_pass<'p>(&self, part: &'p Part) -> &'p Values {
        part.after_pass.get_or_init(|| {
            self.scan
                .view(0, part.stretch, !part.stretch.turn, &part.rows)
        })
    }

    fn pass_is_legal(&self) -> BooleanBuffer {
        &self.bits(|part| &self.after_pass(part).not_won)
            | &self.bits(|part| &self.after_pass(part).not_lost)
    }

    fn can_promote(&self) -> BooleanBuffer {
        let layout = &self.scan.layout;
        self.bits(|part| {
            part.promoting.get_or_init(|| {
                promoting_cells(layout, part.stretch.key, part.stretch.turn, &part.rows)
            })
        })
    }

    fn quiet(&self) -> BooleanBuffer {
        let not_in_check = self.pass_is_legal();
        let can_capture = self.mark(Metric::Captures, 0);
        let has_forcing_move = &can_capture | &self.can_promote();
        &not_in_check & &!&has_forcing_move
    }

    fn squares(&self, man: usize) -> Vec<u8> {
        let (layout, isa) = (&self.scan.layout, Isa::current());
        let mut squares = vec![0; self.rows + SLACK + 8];
        let mut filled = 0;
        for part in &self.parts {
            match layout.place(man) {
                Place::Bit => dispatch!(isa, bit_squares(&part.chosen, &mut squares[filled..])),
                Place::Word => dispatch!(isa, word_squares(&part.chosen, &mut squares[filled..])),
                Place::Row(_) | Place::Fixed(_) => {}
            }
            for (&row, count) in part.rows.iter().zip(&part.counts) {
                if let Some(square) = layout.outer_square(man, part.stretch.key, row) {
                    squares[filled..filled + count].fill(square);
                }
                filled += count;
            }
        }
        squares.truncate(self.rows);
        squares
    }

    fn turns(&self) -> BooleanBuffer {
        let mut turns = BooleanBufferBuilder::new(self.rows);
        self.parts.iter().for_each(|part| {
            turns.append_n(part.counts.iter().sum(), part.stretch.turn.is_white())
        });
        turns.finish()
    }

    /// Where White does not win, and where Black does not.
    fn non_wins(&self, after_pass: bool) -> [BooleanBuffer; 2] {
        [true, false].map(|white| {
            self.bits(|part| {
                let values = if after_pass {
                    self.after_pass(part)
                } else {
                    &part.values[0]
                };
                if (part.stretch.turn.is_white() != after_pass) == white {
                    &values.not_won
                } else {
                    &values.not_lost
                }
            })
        })
    }

    fn outcomes(&self, field: Field) -> ArrayRef {
        let [mut not_white, mut not_black] = self.non_wins(field == Field::OutcomeAfterPass);
        if field == Field::Outcome50 {
            let cursed = self.mark(self.scan.solved[0].metric, 0);
            (not_white, not_black) = (&not_white | &cursed, &not_black | &cursed);
        }
        let nulls =
            (field == Field::OutcomeAfterPass).then(|| NullBuffer::new(&not_white | &not_black));
        // The code of a draw is 1, and of a win for Black 2.
        let codes = numbers(&[&not_white & &not_black, !&not_black], self.rows);
        Arc::new(Int8Array::new(codes.into(), nulls))
    }

    fn depths(&self, metric: Metric) -> ArrayRef {
        let planes = self
            .parts
            .iter()
            .map(|part| part.values[self.table(metric)].marks.len())
            .max()
            .unwrap_or(0);
        let marks: Vec<_> = (0..planes.max(1))
            .map(|bit| self.mark(metric, bit))
            .collect();
        let [not_white, not_black] = self.non_wins(false);
        let decided = &not_white ^ &not_black;
        if metric == Metric::Dtz {
            return Arc::new(Int8Array::new(
                numbers(&marks[1..], self.rows).into(),
                Some(NullBuffer::new(&decided & &!&marks[0])),
            ));
        }
        let depths: Vec<_> = numbers(&marks, self.rows)
            .iter()
            .map(|&depth| i16::from(depth))
            .collect();
        Arc::new(Int16Array::new(
            depths.into(),
            Some(NullBuffer::new(decided)),
        ))
    }

    fn fens(&self) -> ArrayRef {
        let material = self.scan.layout.material();
        let columns: Vec<_> = (0..material.men().len())
            .map(|man| self.squares(man))
            .collect();
        let (mut fens, mut fen) = (
            StringBuilder::with_capacity(self.rows, self.rows * 32),
            String::new(),
        );
        for (row, white_to_move) in self.turns().iter().enumerate() {
            fen.clear();
            write_fen(
                &mut fen,
                material
                    .men()
                    .iter()
                    .zip(&columns)
                    .map(|(&piece, squares)| (piece, squares[row])),
                white_to_move,
            );
            fens.append_value(&fen);
        }
        Arc::new(fens.finish())
    }
}

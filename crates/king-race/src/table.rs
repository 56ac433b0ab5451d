//! One board as a [`Table`].

use std::sync::OnceLock;

use endlab_table::retrograde::Depths;
use endlab_table::small::{self, SmallTable};
use endlab_table::{
    Column, Diagram, Key, Kind, Man, Move, Outcome, Play, Request, Result, Role, Scan, Starter,
    Table, arrays, square_name,
};

use crate::board::{Board, Position};

/// The placements of a batch, legal or not.
const BATCH: usize = 1 << 17;

/// Every position of one board.
pub struct KingRace {
    board: Board,
    columns: Vec<Column>,
    depths: OnceLock<Depths>,
}

impl KingRace {
    /// `size` is files by ranks, such as `9x10`. Nothing is solved yet.
    pub fn new(size: &str) -> Result<Self> {
        let board = Board::parse(size)?;
        let (files, ranks) = (i64::from(board.files), i64::from(board.ranks));
        let side = |name, length, meaning| {
            Column::new(name, Kind::Int(length, length), Role::Parameter, meaning).on_request()
        };
        let columns = vec![
            Column::new(
                "wk_file",
                Kind::Int(1, files),
                Role::File('K'),
                "The file of White's king, from 1",
            ),
            Column::new(
                "wk_rank",
                Kind::Int(1, ranks),
                Role::Rank('K'),
                "The rank of White's king, from 1; its goal is the last",
            ),
            Column::new(
                "bk_file",
                Kind::Int(1, files),
                Role::File('k'),
                "The file of Black's king, from 1",
            ),
            Column::new(
                "bk_rank",
                Kind::Int(1, ranks),
                Role::Rank('k'),
                "The rank of Black's king, from 1; its goal is the first",
            ),
            Column::turn(),
            Column::new(
                "outcome",
                Kind::Outcome(Outcome::WITH_TURN),
                Role::Answer,
                "The result of best play",
            ),
            Column::new(
                "dtm",
                Kind::Int(0, i16::MAX.into()),
                Role::Depth,
                "Plies to the end of the game; NULL in a draw",
            )
            .or_null(),
            Column::outcome_after_pass(),
            side("files", files, "The board's width"),
            side("ranks", ranks, "The board's height"),
            Column::weight(2),
        ];
        Ok(Self {
            board,
            columns,
            depths: OnceLock::new(),
        })
    }

    /// A row's result, its moves, best first, and best play.
    pub fn analyse(&self, key: &Key) -> Result<endlab_table::Analysis> {
        let assess = |position| endlab_table::Assessment {
            outcome: self.outcome(position),
            outcome50: self.outcome(position),
            dtm: self.plies(position).map(u32::from),
            dtz: None,
        };
        let position = Position::of(key);
        let assessed = |after| endlab_table::AssessedMove {
            san: self.describe(position, after).name,
            uci: None,
            after: assess(after),
        };
        Ok(endlab_table::Analysis {
            assessment: assess(position),
            moves: self
                .best_first(position)
                .into_iter()
                .map(assessed)
                .collect(),
            line: self.best_line(key)?,
            has_clock: false,
        })
    }

    fn plies(&self, position: Position) -> Option<u16> {
        if self.board.is_over(position) {
            return Some(0);
        }
        self.depths
            .get_or_init(|| self.board.solve())
            .plies(self.board.index(position))
    }

    fn outcome(&self, position: Position) -> Outcome {
        self.plies(position).map_or(Outcome::Draw, |plies| {
            Outcome::win_for(position.white_to_move == (plies % 2 == 1))
        })
    }

    fn best_first(&self, position: Position) -> Vec<Position> {
        let mut moves: Vec<_> = self.board.moves(position).collect();
        moves.sort_by_key(|&after| match self.plies(after).map(i32::from) {
            Some(plies) if plies % 2 == 0 => (0, plies),
            None => (1, 0),
            Some(plies) => (2, -plies),
        });
        moves
    }

    fn describe(&self, position: Position, after: Position) -> Move {
        let (from, to) = (position.mover(), after.passed().mover());
        Move {
            name: format!(
                "K{}{}",
                square_name(to.0, to.1),
                if self.board.is_over(after) { "#" } else { "" }
            ),
            man: if position.white_to_move { 'K' } else { 'k' },
            files: to.0 - from.0,
            ranks: to.1 - from.1,
            outcome: self.outcome(after),
        }
    }
}

impl SmallTable for KingRace {
    type Row = Position;
    const BATCH: usize = BATCH;

    fn placements(&self) -> usize {
        self.board.positions()
    }

    fn solve(&self) {
        self.depths.get_or_init(|| self.board.solve());
    }

    fn rows(&self, placements: std::ops::Range<usize>, canonical: bool) -> Vec<Position> {
        let board = self.board;
        // The kings never share a file, so no row is its own mirror image.
        let is_least = |row: Position| {
            (row.white, row.black) < (board.mirrored(row).white, board.mirrored(row).black)
        };
        placements
            .map(|index| board.position(index))
            .filter(|&row| board.is_row(row) && (!canonical || is_least(row)))
            .collect()
    }

    fn array(&self, column: &Column, rows: &[Position], canonical: bool) -> endlab_table::ArrayRef {
        let (table, board) = (self, self.board);
        let value: &dyn Fn(Position) -> Option<i32> = match column.name.as_str() {
            "wk_file" => &|row| Some(row.white.0),
            "wk_rank" => &|row| Some(row.white.1),
            "bk_file" => &|row| Some(row.black.0),
            "bk_rank" => &|row| Some(row.black.1),
            "white_to_move" => &|row| Some(row.white_to_move.into()),
            "outcome" => &|row| Some(table.outcome(row) as i32),
            "dtm" => &|row| table.plies(row).map(i32::from),
            "outcome_after_pass" => &|row| Some(table.outcome(row.passed()) as i32),
            "files" => &|_| Some(board.files),
            "ranks" => &|_| Some(board.ranks),
            _ => &|_| Some(1 + i32::from(canonical)),
        };
        arrays::of_ints(&column.kind, rows.iter().copied().map(value))
    }
}

impl Table for KingRace {
    fn name(&self) -> String {
        self.board.name()
    }

    fn columns(&self) -> &[Column] {
        &self.columns
    }

    fn scan(self: std::sync::Arc<Self>, request: &Request) -> Result<Box<dyn Scan>> {
        small::scan(self, request)
    }

    fn parse_position(&self, text: &str) -> Result<Key> {
        self.board.read(text).map(Position::key)
    }

    fn diagram(&self, key: &Key) -> Diagram {
        let position = Position::of(key);
        Diagram {
            files: self.board.files,
            ranks: self.board.ranks,
            men: [('K', position.white), ('k', position.black)]
                .map(|(letter, (file, rank))| Man { letter, file, rank })
                .into(),
            white_to_move: Some(position.white_to_move),
            text: self.board.write(position),
            notation: endlab_table::Notation::Own,
            link: None,
        }
    }

    fn play(&self) -> Result<&dyn Play> {
        Ok(self)
    }

    fn starter(&self) -> Starter {
        Starter {
            king_distance: "greatest(abs(wk_file - bk_file), abs(wk_rank - bk_rank))",
            breakdown: "white_to_move",
        }
    }
}

impl Play for KingRace {
    fn moves(&self, key: &Key) -> Result<Vec<Move>> {
        let position = Position::of(key);
        Ok(self
            .board
            .moves(position)
            .map(|after| self.describe(position, after))
            .collect())
    }

    fn best_line(&self, key: &Key) -> Result<Vec<String>> {
        let (mut position, mut line) = (Position::of(key), Vec::new());
        while self.plies(position).is_some_and(|plies| plies > 0) {
            let after = self.best_first(position)[0];
            line.push(self.describe(position, after).name);
            position = after;
        }
        Ok(line)
    }
}

//! King and pawn against king, solved one position at a time, with switches for the rules. It shares no code with
//! the fast solver, and so checks it.

use std::sync::{LazyLock, OnceLock};

use endlab_solver::{Material, Metric};
use endlab_table::retrograde::{Depths, Start};
use endlab_table::small::{self, SmallTable};
use endlab_table::{
    Column, Diagram, Error, Function, Key, Outcome, Play, Request, Result, Scan, Starter, Table,
    arrays,
};
use shakmaty::{Bitboard, Color, Position, Rank, Role, Square, attacks};

use crate::FUNCTIONS;
use crate::notation::fen::{diagram_of, parse_fen, position_of};
use crate::scan::canonical::{key, men_of};
use crate::scan::columns::{Field, fields};

/// How the table's name starts.
pub const PLAIN_KPK: &str = "plain-kpk";
const POSITIONS: usize = 2 * 64 * 64 * 64;

#[derive(Clone, Copy)]
pub struct Three {
    white_king: Square,
    black_king: Square,
    /// White's other man.
    man: Square,
    role: Role,
    white_to_move: bool,
}

impl Three {
    fn at(index: usize, role: Role) -> Self {
        let square = |shift: usize| Square::new((index >> shift & 63) as u32);
        Self {
            black_king: square(0),
            white_king: square(6),
            white_to_move: index >> 12 & 1 == 0,
            man: square(13),
            role,
        }
    }

    fn index(self) -> usize {
        usize::from(self.man) << 13
            | usize::from(!self.white_to_move) << 12
            | usize::from(self.white_king) << 6
            | usize::from(self.black_king)
    }

    /// Black's king does not block: it cannot hide behind itself.
    fn attacked(self) -> Bitboard {
        attacks::king_attacks(self.white_king)
            | attacks::attacks(self.man, self.role.of(Color::White), self.white_king.into())
    }

    fn is_legal(self) -> bool {
        let is_misplaced = [self.white_king, self.black_king].contains(&self.man)
            || self.role == Role::Pawn && Bitboard::BACKRANKS.contains(self.man);
        let can_take_king = self.white_to_move && self.attacked().contains(self.black_king);
        self.white_king.distance(self.black_king) > 1 && !is_misplaced && !can_take_king
    }

    /// Lists the moves that keep the men as they are. `promotion_wins` judges a pawn that has reached the last rank.
    fn moves(self, later: &mut Vec<usize>, promotion_wins: impl Fn(Self) -> bool) -> Start {
        if !self.is_legal() {
            return Start::NeverLost;
        }
        let passed = Self {
            white_to_move: !self.white_to_move,
            ..self
        };
        if !self.white_to_move {
            let steps = attacks::king_attacks(self.black_king) & !self.attacked();
            later.extend(steps.without(self.man).into_iter().map(|black_king| {
                Self {
                    black_king,
                    ..passed
                }
                .index()
            }));
            let draws = steps.contains(self.man)
                || steps.is_empty() && !self.attacked().contains(self.black_king);
            return if draws {
                Start::NeverLost
            } else {
                Start::Moves(later.len() as u8)
            };
        }
        let steps = attacks::king_attacks(self.white_king)
            .into_iter()
            .map(|white_king| Self {
                white_king,
                ..passed
            });
        later.extend(steps.filter(|after| after.is_legal()).map(Self::index));
        let kings = Bitboard::from(self.white_king).with(self.black_king);
        let mut targets = attacks::attacks(self.man, self.role.of(Color::White), kings) & !kings;
        if self.role == Role::Pawn {
            let step = Bitboard::from(self.man).shift(8);
            if self.man.rank() == Rank::Seventh
                && step
                    .into_iter()
                    .any(|man| promotion_wins(Self { man, ..passed }))
            {
                return Start::WinsAtOnce;
            }
            let step = step & !kings & !Bitboard::BACKRANKS;
            targets = step | (step & Rank::Third).shift(8) & !kings;
        }
        later.extend(
            targets
                .into_iter()
                .map(|man| Self { man, ..passed }.index()),
        );
        Start::NeverLost
    }
}

fn solve(role: Role, promotion_wins: impl Fn(Three) -> bool) -> Depths {
    Depths::solve_forwards(POSITIONS, |index, later| {
        Three::at(index, role).moves(later, &promotion_wins)
    })
}

/// A bishop or a knight cannot mate.
static AFTER_PROMOTION: LazyLock<[(Role, Depths); 2]> =
    LazyLock::new(|| [Role::Queen, Role::Rook].map(|role| (role, solve(role, |_| false))));

/// King and pawn against king, under rules that may be bent.
pub struct PlainKpk {
    queen_only: bool,
    onto_king: bool,
    material: Material,
    columns: Vec<Column>,
    depths: OnceLock<Depths>,
}

impl PlainKpk {
    /// `switches` is what follows the colon in the name: `promote=queen`, `onto_king=true`, both, or nothing.
    pub fn new(switches: &str) -> Result<Self> {
        let material = Material::with_kings([Color::White.pawn()]);
        let is_offered = |field| {
            matches!(
                field,
                Field::Square(_)
                    | Field::Turn
                    | Field::Outcome
                    | Field::Depth(Metric::Dtc)
                    | Field::Weight
            )
        };
        let columns = fields(&material)
            .into_iter()
            .filter(|(field, _)| is_offered(*field))
            .map(|(_, column)| column)
            .collect();
        let mut table = Self {
            queen_only: false,
            onto_king: false,
            material,
            columns,
            depths: OnceLock::new(),
        };
        for switch in switches
            .split(',')
            .map(str::trim)
            .filter(|switch| !switch.is_empty())
        {
            match switch {
                "promote=queen" | "promote=any" => table.queen_only = switch == "promote=queen",
                "onto_king=true" | "onto_king=false" => {
                    table.onto_king = switch == "onto_king=true"
                }
                _ => {
                    return Err(
                        Error::bad_input(format!("{PLAIN_KPK} has no switch `{switch}`"))
                            .help("it has promote=queen and onto_king=true"),
                    );
                }
            }
        }
        Ok(table)
    }

    fn depths(&self) -> &Depths {
        let choices = &AFTER_PROMOTION[..if self.queen_only { 1 } else { 2 }];
        let wins = |after: Three| {
            self.onto_king && after.man == after.white_king
                || choices
                    .iter()
                    .any(|(_, depths)| depths.mover_wins(after.index()) == Some(false))
        };
        self.depths.get_or_init(|| solve(Role::Pawn, wins))
    }
}

impl SmallTable for PlainKpk {
    type Row = Three;
    const BATCH: usize = POSITIONS;

    fn placements(&self) -> usize {
        POSITIONS
    }

    fn solve(&self) {
        self.depths();
    }

    fn rows(&self, placements: std::ops::Range<usize>, canonical: bool) -> Vec<Three> {
        let is_row = |row: &Three| row.is_legal() && (!canonical || u8::from(row.man.file()) < 4);
        placements
            .map(|index| Three::at(index, Role::Pawn))
            .filter(is_row)
            .collect()
    }

    fn array(&self, column: &Column, rows: &[Three], canonical: bool) -> endlab_table::ArrayRef {
        let depths = self.depths();
        let value = |row: &Three| match column.name.as_str() {
            "wk" => Some(row.white_king.into()),
            "bk" => Some(row.black_king.into()),
            "wp" => Some(row.man.into()),
            "white_to_move" => Some(row.white_to_move.into()),
            "outcome" => Some(
                depths
                    .plies(row.index())
                    .map_or(Outcome::Draw, |_| Outcome::WhiteWins) as i32,
            ),
            "dtc" => depths.plies(row.index()).map(i32::from),
            _ => Some(1 + i32::from(canonical)),
        };
        arrays::of_ints(&column.kind, rows.iter().map(value))
    }
}

impl Table for PlainKpk {
    fn name(&self) -> String {
        let switches = [
            (self.queen_only, "promote=queen"),
            (self.onto_king, "onto_king=true"),
        ];
        let switches: Vec<_> = switches
            .into_iter()
            .filter_map(|(on, switch)| on.then_some(switch))
            .collect();
        format!("{PLAIN_KPK}:{}", switches.join(","))
            .trim_end_matches(':')
            .to_owned()
    }

    fn columns(&self) -> &[Column] {
        &self.columns
    }

    fn functions(&self) -> &'static [Function] {
        FUNCTIONS
    }

    fn scan(self: std::sync::Arc<Self>, request: &Request) -> Result<Box<dyn Scan>> {
        small::scan(self, request)
    }

    fn parse_position(&self, text: &str) -> Result<Key> {
        let position = parse_fen(text)?;
        match men_of(position.board()) {
            (material, squares) if material == self.material => Ok(key(&squares, position.turn())),
            (material, _) => Err(Error::bad_input(format!(
                "the position belongs to {material}, not KPvK"
            ))),
        }
    }

    fn diagram(&self, key: &Key) -> Diagram {
        diagram_of(&position_of(&self.material, key).unwrap_or_default())
    }

    fn play(&self) -> Result<&dyn Play> {
        Err(Error::bad_input(format!("{PLAIN_KPK} does not list moves")).help("ask KPvK"))
    }

    fn starter(&self) -> Starter {
        crate::table::STARTER
    }

    fn note_on_rows(&self) -> Option<&'static str> {
        Some(crate::table::NOTE_ON_ROWS)
    }
}

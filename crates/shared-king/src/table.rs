//! One model as a [`Table`].

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use endlab_table::small::{self, SmallTable};
use endlab_table::{
    Column, Diagram, Error, Key, Kind, Man, Move, Outcome, Play, Request, Result, Role, Scan,
    Starter, Table, arrays,
};

use crate::SHARED_KING;
use crate::loopy::Graph;
use crate::model::Model;
use crate::position::{BLACK, Position, WHITE};
use crate::solution::{Class, Solution};
use crate::values::Values;

const BATCH: usize = 1 << 16;
const SIDES: [&str; 2] = ["White", "Black"];

/// Every starting configuration of one model.
pub struct SharedKing {
    model: Model,
    columns: Vec<Column>,
    solution: OnceLock<Solution>,
    /// For the moves from single rows.
    values: Mutex<Values>,
}

fn columns(model: Model) -> Vec<Column> {
    let setting = |name: &str, most: usize, meaning: &str| {
        Column::new(name, Kind::Int(1, most as i64), Role::Setting, meaning)
    };
    let gap = |file| {
        setting(
            &format!("gap{file}"),
            model.gap.into(),
            &format!("The gap in file {file}"),
        )
    };
    let answer = |name, kind, meaning| Column::new(name, kind, Role::Answer, meaning);
    let of_value = |name, kind, meaning| Column {
        nullable: model.spare.is_none(),
        ..answer(name, kind, meaning)
    };
    let parameter = |name, value: Option<u8>, meaning| {
        let kind = Kind::Int(value.unwrap_or(0).into(), value.unwrap_or(0).into());
        Column {
            nullable: value.is_none(),
            ..Column::new(name, kind, Role::Parameter, meaning).on_request()
        }
    };
    let outcome = Kind::Outcome(&Outcome::ALL);
    let others = [
        setting("wk_file", model.files, "The file of White's king, from 1"),
        setting("bk_file", model.files, "The file of Black's king, from 1"),
        answer("outcome", outcome.clone(), "Who wins the whole game"),
        answer("sum_outcome", outcome, "Who wins according to sum_value"),
        of_value(
            "value",
            Kind::Text,
            "The canonical form of the whole game, White as Left; NULL with unlimited spare moves",
        ),
        answer(
            "sum_value",
            Kind::Text,
            "The sum of the files' values, with the kings frozen",
        ),
        of_value("exact", Kind::Bool, "Whether value and sum_value are equal"),
        of_value(
            "temperature",
            Kind::Real,
            "The temperature of value; a number has minus one over its denominator",
        )
        .on_request(),
        of_value("mean", Kind::Real, "The mean of value").on_request(),
        parameter("files", Some(model.files as u8), "The number of files"),
        parameter(
            "widest_gap",
            Some(model.gap),
            "The widest gap that a file can have",
        ),
        parameter(
            "spare",
            model.spare,
            "Each side's spare moves; NULL if they are unlimited",
        ),
        parameter(
            "counter",
            model.counter,
            "The king moves in a row that draw; NULL with no counter",
        ),
        Column::weight(model.rows() as i64),
    ];
    (1..=model.files).map(gap).chain(others).collect()
}

impl SharedKing {
    /// `settings` is what follows the colon in the name, in lower case. Nothing is solved yet.
    pub fn new(settings: &str) -> Result<Self> {
        let model = Model::parse(settings)?;
        Ok(Self {
            model,
            columns: columns(model),
            solution: OnceLock::new(),
            values: Mutex::new(Values::new(model)),
        })
    }

    fn solution(&self) -> &Solution {
        self.solution.get_or_init(|| Solution::of(self.model))
    }

    fn values(&self) -> MutexGuard<'_, Values> {
        self.values.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn move_name(side: usize, before: Position, after: Position) -> String {
    let verb = if before.kings == after.kings {
        " advances in"
    } else {
        "'s king goes to"
    };
    format!("{}{verb} file {}", SIDES[side], after.kings[side] + 1)
}

impl SmallTable for SharedKing {
    /// Its number.
    type Row = usize;
    const BATCH: usize = BATCH;

    fn placements(&self) -> usize {
        self.model.rows()
    }

    fn solve(&self) {
        self.solution();
    }

    fn rows(&self, placements: std::ops::Range<usize>, canonical: bool) -> Vec<usize> {
        placements
            .filter(|&row| !canonical || self.solution().class(row).first_row == row)
            .collect()
    }

    fn array(&self, column: &Column, rows: &[usize], canonical: bool) -> endlab_table::ArrayRef {
        let (model, solution) = (self.model, self.solution());
        let classes: Vec<_> = rows.iter().map(|&row| solution.class(row)).collect();
        let values = || {
            classes
                .iter()
                .map(|class| class.value.map(|value| &solution.described[&value]))
        };
        let ints = |value: &dyn Fn(&Class) -> Option<i32>| {
            arrays::of_ints(&column.kind, classes.iter().copied().map(value))
        };
        match column.name.as_str() {
            "outcome" => ints(&|class| Some(class.outcome as i32)),
            "sum_outcome" => ints(&|class| Some(solution.described[&class.sum].outcome as i32)),
            "value" => arrays::of_texts(values().map(|value| Some(&value?.text))),
            "sum_value" => arrays::of_texts(
                classes
                    .iter()
                    .map(|class| Some(&solution.described[&class.sum].text)),
            ),
            "exact" => ints(&|class| Some((class.value? == class.sum).into())),
            "temperature" => arrays::of_reals(values().map(|value| Some(value?.heat.temperature))),
            "mean" => arrays::of_reals(values().map(|value| Some(value?.heat.mean))),
            "files" => ints(&|_| Some(model.files as i32)),
            "widest_gap" => ints(&|_| Some(model.gap.into())),
            "spare" => ints(&|_| model.spare.map(i32::from)),
            "counter" => ints(&|_| model.counter.map(i32::from)),
            "weight" => ints(&|class| Some(if canonical { class.rows } else { 1 })),
            name => {
                let place = self.columns.iter().position(|column| column.name == name);
                arrays::of_ints(
                    &column.kind,
                    rows.iter()
                        .map(|&row| Some(Position::key_of_row(model, row)[place?])),
                )
            }
        }
    }
}

impl Table for SharedKing {
    fn name(&self) -> String {
        self.model.name()
    }

    fn columns(&self) -> &[Column] {
        &self.columns
    }

    fn scan(self: std::sync::Arc<Self>, request: &Request) -> Result<Box<dyn Scan>> {
        small::scan(self, request)
    }

    fn parse_position(&self, text: &str) -> Result<Key> {
        let text = text.to_lowercase();
        let mut fields = text.split_whitespace().peekable();
        if let Some(name) = fields.next_if(|name| name.starts_with(SHARED_KING))
            && Model::parse(name.split_once(':').unwrap_or_default().1)? != self.model
        {
            return Err(Error::bad_input(format!(
                "the position belongs to {name}, not {}",
                self.name()
            )));
        }
        let numbers = ["gaps=", "wk=", "bk="].into_iter().flat_map(|start| {
            fields
                .next()
                .and_then(|field| field.strip_prefix(start))
                .unwrap_or_default()
                .split(',')
                .map(|number| number.parse().unwrap_or(0))
        });
        let key: Key = numbers.collect();
        let fits = |(column, &value): (&Column, &i32)| matches!(column.kind, Kind::Int(least, most) if (least..=most).contains(&value.into()));
        if key.len() == self.model.files + 2
            && self.columns.iter().zip(&key).all(fits)
            && fields.next().is_none()
        {
            return Ok(key);
        }
        Err(
            Error::bad_input(format!("this is not a position of {}", self.name()))
                .help("write a gap for each file, then the kings' files: gaps=1,3 wk=1 bk=2"),
        )
    }

    fn diagram(&self, key: &Key) -> Diagram {
        let (gaps, kings) = key.split_at(self.model.files);
        let ranks = i32::from(self.model.gap) + 4;
        let man = |letter, file, rank| Man { letter, file, rank };
        let pawns = (1..)
            .zip(gaps)
            .flat_map(|(file, gap)| [man('P', file, 2), man('p', file, 3 + gap)]);
        let written: Vec<_> = gaps.iter().map(i32::to_string).collect();
        Diagram {
            files: gaps.len() as i32,
            ranks,
            men: pawns
                .chain([man('K', kings[WHITE], 1), man('k', kings[BLACK], ranks)])
                .collect(),
            white_to_move: None,
            text: format!(
                "{} gaps={} wk={} bk={}",
                self.name(),
                written.join(","),
                kings[WHITE],
                kings[BLACK]
            ),
            notation: endlab_table::Notation::Own,
            link: None,
        }
    }

    fn play(&self) -> Result<&dyn Play> {
        Ok(self)
    }

    fn starter(&self) -> Starter {
        Starter {
            king_distance: "abs(wk_file - bk_file)",
            breakdown: "gap1",
        }
    }
}

impl Play for SharedKing {
    fn moves(&self, key: &Key) -> Result<Vec<Move>> {
        let (start, mut values) = (Position::start(self.model, key), self.values());
        let graph = self
            .model
            .spare
            .is_none()
            .then(|| Graph::solve(self.model, [start]));
        let described = |(side, after): (usize, Position)| {
            let advances = after.kings == start.kings;
            let outcome = graph
                .as_ref()
                .map(|graph| graph.outcome(after))
                .unwrap_or_else(|| {
                    let value = values.of(after);
                    values.outcome(value)
                });
            Move {
                name: move_name(side, start, after),
                man: if advances {
                    ['P', 'p'][side]
                } else {
                    ['K', 'k'][side]
                },
                files: i32::from(after.kings[side]) - i32::from(start.kings[side]),
                ranks: i32::from(advances) * [1, -1][side],
                outcome,
            }
        };
        let moves = [WHITE, BLACK].into_iter().flat_map(|side| {
            start
                .moves(self.model, side)
                .map(move |after| (side, after))
        });
        Ok(moves.map(described).collect())
    }

    /// White starts. Each side takes the first move that wins, or else the first of all.
    fn best_line(&self, key: &Key) -> Result<Vec<String>> {
        let (mut position, mut values, mut line) =
            (Position::start(self.model, key), self.values(), Vec::new());
        for side in [WHITE, BLACK]
            .into_iter()
            .cycle()
            .take_while(|_| self.model.spare.is_some())
        {
            let moves = || position.moves(self.model, side);
            let Some(after) = moves()
                .find(|&after| !values.mover_wins(after, 1 - side))
                .or(moves().next())
            else {
                line.push(format!("{} has no move", SIDES[side]));
                break;
            };
            line.push(move_name(side, position, after));
            position = after;
        }
        Ok(line)
    }
}

//! What happens on each square, when one man of a position is lifted and put there.

use endlab_chess::{Extent, diagram_of, read_position_within};
use endlab_frames::Judgement;
use endlab_rules::{Expression, Outputs};
use endlab_table::{
    Diagram, Key, Kind, OUTCOME, OUTCOME50, Outcome, Result, Scalar, Table, Text, arrays,
    near_names, square_name,
};
use shakmaty::Position;

use crate::error::QueryError;
use crate::men::{BoardSquare, ManColumns, men_in};
use crate::query::Query;
use crate::scoring::Rule;
use crate::selection::Selection;
use crate::unsettled::settled_for;

/// What to map.
pub struct MapRequest {
    /// A position of the selection's table.
    pub position: String,
    /// The man to lift: its name, such as `bk`, or its square.
    pub man: Text,
    /// What each square shows.
    pub shown: Shown,
}

/// What the squares of a map show.
#[derive(Default)]
pub enum Shown {
    /// Who wins: under the fifty-move rule, if the position's clock runs.
    #[default]
    Outcome,
    /// The value of an expression.
    Value(Text),
    /// How a rule fares.
    Rule(Rule),
}

/// One man's squares.
pub struct ManMap {
    /// The name of the position's table.
    pub table: String,
    /// The man's name.
    pub man: String,
    /// The position as it was given.
    pub position: Diagram,
    /// The position without the mapped man.
    pub background: Diagram,
    /// The name and the square of every man, such as `wp2` and `e4`.
    pub men: Vec<(String, String)>,
    /// What is shown, in SQL.
    pub sql: String,
    /// The position's half-move clock, which every square's position has too.
    pub clock: u32,
    /// On how many squares the fifty-move rule makes a draw of a win.
    pub drawn_by_clock: usize,
    /// Every square, from a1 along the ranks.
    pub squares: Vec<MappedSquare>,
}

/// One square of a map.
pub struct MappedSquare {
    /// The square's file, from 1.
    pub file: i32,
    /// The square's rank, from 1.
    pub rank: i32,
    /// What the square shows. There is none if the position is illegal with the man there.
    pub value: Option<Scalar>,
    /// The least and the most that White gets, if what the square shows is not settled. Its value
    /// is then NULL.
    pub unsettled: Option<[Outcome; 2]>,
    /// The position with the man on this square, in writing, if it is legal.
    pub position: Option<String>,
}

/// The columns of the least and the most that White is proved to get.
const BOUNDS: [&str; 2] = ["outcome_at_least", "outcome_at_most"];

/// An expression to show, and what it predicts if it is a rule that can be wrong.
struct Checked {
    expression: Expression,
    predicts: Option<Vec<Outcome>>,
}

/// Maps a man. Only the positions on the map are solved for.
pub fn map(selection: &Selection, request: &MapRequest) -> Result<ManMap> {
    let mut query = Query::new(selection)?;
    let table = selection.table();
    let key = table.parse_position(&request.position)?;
    let read = |_| read_position_within(&request.position, Extent::WITH_ALL_PAWN_ENDINGS);
    let as_chess = table.ending().map(read).transpose()?.map(|it| it.position);
    let clock = as_chess.as_ref().map_or(0, Position::halfmoves);
    let position = match &as_chess {
        Some(position) if clock > 0 => diagram_of(position),
        _ => table.diagram(&key),
    };
    let checked = check(&mut query, &request.shown, clock)?;

    let men = men_in(table.columns());
    let square_of = |man: &ManColumns| {
        let BoardSquare { file, rank } = man.square_in(table, &key);
        square_name(file, rank)
    };
    let wanted = request.man.as_str().trim().to_lowercase();
    let man = match men.iter().find(|man| square_of(man) == wanted) {
        Some(man) => man,
        None => &men[place_of_man(&men, &request.man)?],
    };

    let mut rows = Vec::new();
    for rank in 1..=position.ranks {
        for file in 1..=position.files {
            let square = BoardSquare { file, rank };
            let moved = man.moved_to(table, &key, square);
            rows.push((
                square,
                table.random_access().and_then(|it| it.row_of(moved)),
            ));
        }
    }

    let keys: Vec<_> = rows.iter().filter_map(|(_, row)| row.clone()).collect();
    let mut values = values_at(&mut query, &checked, &keys, clock)?.into_iter();
    let in_writing = |key| match clock {
        0 => table.write_position(&key),
        _ => format!("{} {clock} 1", table.write_position(&key)),
    };
    let mapped = |(BoardSquare { file, rank }, row): (_, Option<Key>)| {
        let (value, unsettled) = row.as_ref().and_then(|_| values.next()).unzip();
        MappedSquare {
            file,
            rank,
            value,
            unsettled: unsettled.flatten(),
            position: row.map(in_writing),
        }
    };

    let lifted = man.square_in(table, &key);
    let mut background = position.clone();
    background
        .men
        .retain(|it| (it.file, it.rank) != (lifted.file, lifted.rank));
    Ok(ManMap {
        table: table.name(),
        squares: rows.into_iter().map(mapped).collect(),
        man: man.name.clone(),
        men: Vec::from_iter(men.iter().map(|it| (it.name.clone(), square_of(it)))),
        sql: checked.expression.sql,
        drawn_by_clock: count_drawn_by_clock(table, &keys, clock)?,
        clock,
        position,
        background,
    })
}

fn count_drawn_by_clock(table: &dyn Table, keys: &[Key], clock: u32) -> Result<usize> {
    let Some(rows) = table.column(OUTCOME50).and(table.random_access()) else {
        return Ok(0);
    };
    let columns = rows.rows_at(
        &arrays::key_batch(table, keys),
        clock,
        &[OUTCOME, OUTCOME50].map(str::to_owned),
    )?;
    let [plain, in_time] = [0, 1].map(|place| arrays::ArrayView::of(&columns[place]));
    Ok((0..keys.len())
        .filter(|&row| columns.iter().all(|column| column.is_valid(row)))
        .filter(|&row| plain.int(row) != in_time.int(row))
        .count())
}

fn check(query: &mut Query, shown: &Shown, clock: u32) -> Result<Checked> {
    let value = |expression| Checked {
        expression,
        predicts: None,
    };
    let rule = match shown {
        Shown::Outcome if clock > 0 => return query.scope.named(OUTCOME50).map(value),
        Shown::Outcome => return query.scope.named(OUTCOME).map(value),
        Shown::Value(sql) => return query.scope.expression(sql).map(value),
        Shown::Rule(rule) => rule,
    };

    let (verdict, predicts) = rule.check(query)?;
    if predicts.is_empty() && verdict.kind == Kind::Bool {
        return Err(rule.sql.blame(QueryError::PredictsNothing));
    }

    Ok(Checked {
        expression: verdict,
        predicts: Some(predicts),
    })
}

/// The place of the man with a name, in any letter case. A study's maps find their man so too.
pub fn place_of_man(men: &[ManColumns], name: &Text) -> Result<usize> {
    let wanted = name.as_str().trim().to_lowercase();
    let names = || men.iter().map(|man| man.name.as_str());

    names().position(|it| it == wanted).ok_or_else(|| {
        let near = near_names(&wanted, names());
        name.blame(QueryError::NoSuchMan { name: wanted, near })
    })
}

/// Each row's value, and its bounds if that is not settled.
fn values_at(
    query: &mut Query,
    checked: &Checked,
    keys: &[Key],
    clock: u32,
) -> Result<Vec<(Scalar, Option<[Outcome; 2]>)>> {
    let mut columns = vec![checked.expression.clone()];
    if checked.predicts.is_some() {
        columns.push(query.scope.named(OUTCOME)?);
    }
    let judged = columns.len();

    if let Some(is_settled) = settled_for(&mut query.scope, &Vec::from_iter(&columns))? {
        columns.push(is_settled);
        for name in BOUNDS {
            columns.push(query.scope.named(name)?);
        }
    }
    let outputs = Outputs {
        columns: columns.clone(),
        ..Outputs::default()
    };
    let batch = query.pass(outputs, &[])?.evaluate_at(0, keys, clock)?;

    let value_at = |row| {
        let each = batch.evaluation.columns.iter().zip(&columns);
        let mut values: Vec<_> = each
            .map(|(array, column)| arrays::scalar(array, &column.kind, row))
            .collect();

        if let [Scalar::Bool(false), least, most] = &values[judged..] {
            let bounds = least.as_outcome().zip(most.as_outcome());
            return (Scalar::Null, bounds.map(<[_; 2]>::from));
        }
        let truth = values.get(1).and_then(Scalar::as_outcome);
        let Some((predicts, truth)) = checked.predicts.as_ref().zip(truth) else {
            return (values.swap_remove(0), None);
        };
        let judgement = Judgement::of(&values[0], truth, predicts);
        (Scalar::Text(judgement.name().to_owned()), None)
    };
    Ok((0..keys.len()).map(value_at).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::context::Context;

    fn map_of(position: &str, man: &str, shown: Shown) -> Vec<String> {
        let table = Context::default().catalog.table_of(position).unwrap();
        let request = MapRequest {
            position: position.to_owned(),
            man: man.into(),
            shown,
        };

        let squares = map(&Selection::of(table), &request).unwrap().squares;
        let text = |square: MappedSquare| square.value.map_or("-".to_owned(), |it| it.to_string());
        squares.into_iter().map(text).collect()
    }

    #[test]
    fn a_pawn_may_pass_its_twin_but_not_stand_on_it_or_on_a_back_rank() {
        let values = map_of("7k/8/8/8/8/8/PP6/K7 w", "a2", Shown::Value("wp2".into()));

        assert_eq!(values[7..12], ["-", "9", "-", "10", "11"]);
    }

    #[test]
    fn a_rule_is_judged_on_each_square() {
        let rule = Rule::new("file_of(bk) > 6").predicting(Outcome::WhiteWins);

        let values = map_of("7k/8/8/P7/8/8/8/7K w", "BK", Shown::Rule(rule));

        assert_eq!(
            values[59..],
            ["rejected", "missed", "missed", "found", "found"]
        );
    }
}

//! A position with a caption that is made from the data: what happens there, and by which move.

use std::borrow::Borrow;
use std::sync::Arc;

use endlab_report::{Picture, position_picture};
use endlab_table::{
    BoardMove, Diagram, Kind, MoveRequest, OUTCOME, Outcome, RecordBatch, Result, Table, arrays,
};

use crate::measures::position::Position;

/// With more good moves than this, one stands for all.
const MOVES_NAMED: usize = 3;

pub struct Move {
    pub name: String,
    /// Absent if the position after the move is not settled.
    pub outcome: Option<Outcome>,
}

impl<'a> Position<'a> {
    pub fn among(tables: &'a [Arc<dyn Table>], diagram: &Diagram) -> Option<Self> {
        let mut tables = tables.iter().map(Arc::as_ref);
        tables.find_map(|table| table.key_of(diagram).map(|key| Self { table, key }))
    }

    fn as_batch(&self) -> RecordBatch {
        arrays::key_batch(self.table, std::slice::from_ref(&self.key))
    }

    /// The position's outcome, if the table can tell that for one row.
    pub fn outcome(&self) -> Result<Option<Outcome>> {
        let Some(rows) = self.table.random_access() else {
            return Ok(None);
        };

        let kind = &self.table.require_column(OUTCOME)?.kind;
        let columns = rows.rows_at(&self.as_batch(), 0, &[OUTCOME.to_owned()])?;
        Ok(arrays::scalar(&columns[0], kind, 0).as_outcome())
    }

    /// The result in words, such as "it is a draw, but only after Kxb2".
    pub fn result(&self, outcome: Option<Outcome>) -> Result<String> {
        let Some(outcome) = outcome else {
            return Ok("the result is not settled".to_owned());
        };
        let turn = self.diagram().white_to_move;
        match (turn, self.table.play()) {
            (Some(is_white), Ok(_)) => Ok(result_by(outcome, is_white, &self.moves()?)),
            _ => Ok(as_clause(outcome)),
        }
    }

    pub fn moves(&self) -> Result<Vec<Move>> {
        let request = MoveRequest {
            with_details: false,
            with_names: true,
            after: &[OUTCOME.to_owned()],
        };
        let play = self.table.play()?;
        let rows = play.moves(&self.as_batch(), &request)?;
        let names = rows.names.expect("they were asked for");

        let kind = &self.table.require_column(OUTCOME)?.kind;
        let read = |row| Move {
            name: arrays::scalar(&names, &Kind::Text, row).to_string(),
            outcome: arrays::scalar(&rows.after[0], kind, row).as_outcome(),
        };
        Ok((0..names.len()).map(read).collect())
    }
}

/// What happens in a position of one of some tables, as a clause.
pub fn result_in(tables: &[Arc<dyn Table>], diagram: &Diagram, outcome: Outcome) -> Result<String> {
    match Position::among(tables, diagram) {
        Some(position) => position.result(Some(outcome)),
        None => Ok(as_clause(outcome)),
    }
}

/// A position, with a line that the site can play through.
pub fn playable(
    tables: &[Arc<dyn Table>],
    diagram: &Diagram,
    remark: &str,
    line: &[String],
) -> Result<Picture> {
    let mut picture = position_picture(diagram, remark, line);

    if let Some(Position { table, key }) =
        Position::among(tables, diagram).filter(|_| !line.is_empty())
    {
        picture.line = BoardMove::along(line, diagram, &table.play()?.follow(&key, line)?);
    }
    Ok(picture)
}

/// An outcome, for the middle of a sentence.
pub fn as_clause(outcome: Outcome) -> String {
    match outcome {
        Outcome::Draw => "it is a draw".to_owned(),
        Outcome::WhiteWins | Outcome::BlackWins => outcome.in_words().to_owned(),
        Outcome::FirstWins | Outcome::SecondWins => {
            format!("the {}", outcome.in_words().to_lowercase())
        }
    }
}

pub fn any_as_clause(outcomes: &[Outcome]) -> String {
    Vec::from_iter(outcomes.iter().copied().map(as_clause)).join(" or ")
}

pub fn capitalised(mut clause: String) -> String {
    if let Some(first) = clause.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    clause
}

fn result_by(outcome: Outcome, is_white: bool, moves: &[Move]) -> String {
    let result = as_clause(outcome);
    let mover = if is_white { "White" } else { "Black" };

    let names_where = |is_kept: bool| {
        let alike = moves
            .iter()
            .filter(|it| (it.outcome == Some(outcome)) == is_kept);
        Vec::from_iter(alike.map(|it| it.name.as_str()))
    };
    let spoiling = names_where(false);
    let mut keeping = names_where(true);
    // A capture is the likeliest to show why.
    keeping.sort_by_key(|name| !name.contains('x'));
    let is_any_unsettled = moves.iter().any(|it| it.outcome.is_none());

    match keeping[..] {
        [] if is_any_unsettled => result,
        [first, ..] if is_any_unsettled => {
            format!("{result} after {first}; not every move is settled")
        }
        _ if moves.is_empty() && outcome == Outcome::Draw => "it is stalemate".to_owned(),
        [] => format!("{result}, and the game is over"),
        [only] if moves.len() == 1 => format!("{result} after {only}, the only move"),
        _ if spoiling.is_empty() => format!("{result} whatever {mover} plays"),
        _ if keeping.len() <= MOVES_NAMED => format!(
            "{result} after {}, and after nothing else",
            any_of(&keeping)
        ),
        _ if spoiling.len() <= MOVES_NAMED => {
            format!("{result} unless {mover} plays {}", any_of(&spoiling))
        }
        [first, ..] => format!(
            "{result} after {first} or {} other moves",
            keeping.len() - 1
        ),
    }
}

/// Some names as alternatives, such as "a, b or c".
pub fn any_of(names: &[impl Borrow<str>]) -> String {
    match names {
        [others @ .., last] if !others.is_empty() => {
            format!("{} or {}", others.join(", "), last.borrow())
        }
        _ => names.concat(),
    }
}

#[cfg(test)]
mod tests {
    use Outcome::{Draw, WhiteWins};

    use super::*;

    fn for_black(outcome: Outcome, moves: &[(&str, Outcome)]) -> String {
        let read = |&(name, outcome): &(&str, Outcome)| Move {
            name: name.to_owned(),
            outcome: Some(outcome),
        };
        result_by(outcome, false, &Vec::from_iter(moves.iter().map(read)))
    }

    #[test]
    fn a_caption_names_the_moves_that_keep_the_outcome() {
        let choice = [("Kc8", Draw), ("Ka8", WhiteWins), ("Kxb7", Draw)];
        let no_hope = [("Kc8", WhiteWins), ("Ka8", WhiteWins)];

        assert_eq!(
            for_black(Draw, &choice),
            "it is a draw after Kxb7 or Kc8, and after nothing else"
        );
        assert_eq!(
            for_black(WhiteWins, &no_hope),
            "White wins whatever Black plays"
        );
        assert_eq!(for_black(Draw, &[]), "it is stalemate");
    }
}

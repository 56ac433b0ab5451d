//! From a graph's numbers back to positions and moves.

use endlab_table::arrays::{self, ArrayView};
use endlab_table::{Diagram, Kind, MoveRequest, OUTCOME, Outcome, Result, Table, numbered_line};
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use crate::graph::Graph;
use crate::lines::Line;
use crate::numbering::NodeId;

/// A position, and some moves.
#[derive(Clone, Debug)]
pub struct Played {
    /// The position.
    pub diagram: Diagram,
    /// The moves, as players write them.
    pub moves: Vec<String>,
}

impl Played {
    /// The moves as one line of play, with their numbers.
    pub fn line(&self) -> String {
        numbered_line(&self.moves, self.diagram.white_to_move, 1)
    }
}

impl Serialize for Played {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_map(None)?;
        fields.serialize_entry("position", &self.diagram.text)?;
        fields.serialize_entry("line", &self.moves)?;
        fields.serialize_entry("link", &self.diagram.link)?;
        fields.end()
    }
}

/// A settled graph, with its table.
#[derive(Clone, Copy)]
pub struct Spelling<'a> {
    pub table: &'a dyn Table,
    pub graph: &'a Graph,
}

pub struct NamedMove {
    pub name: String,
    /// A move that takes or promotes a man has none.
    pub target: Option<NodeId>,
    /// Whether best play after the move is a draw.
    pub draws: bool,
}

impl Spelling<'_> {
    pub fn diagram(&self, id: NodeId) -> Diagram {
        self.table.diagram(&self.graph.numbering.key(id))
    }

    pub fn played(&self, line: &Line) -> Result<Played> {
        let mut names = Vec::new();

        for (place, &id) in line.nodes.iter().enumerate() {
            let mut moves = self.moves_from(id)?;
            let played = match line.nodes.get(place + 1) {
                Some(&next) => moves.iter().position(|step| step.target == Some(next)),
                None => self.graph[id].exit().filter(|_| line.takes_exit),
            };
            names.extend(played.map(|place| moves.swap_remove(place).name));
        }

        Ok(Played {
            diagram: self.diagram(line.nodes[0]),
            moves: names,
        })
    }

    /// A position, with moves that the strategy allows there. Of those that end play, it has one.
    pub fn allowed(&self, id: NodeId) -> Result<Played> {
        let is_allowed = |(place, step): &(usize, NamedMove)| {
            let mut targets = self.graph.targets(id);
            self.graph[id].exit() == Some(*place)
                || targets.any(|target| Some(target) == step.target)
        };

        let moves = self.moves_from(id)?.into_iter();
        let allowed = moves.enumerate().filter(is_allowed);
        Ok(Played {
            diagram: self.diagram(id),
            moves: allowed.map(|(_, step)| step.name).collect(),
        })
    }

    pub fn moves_from(&self, id: NodeId) -> Result<Vec<NamedMove>> {
        let mut after = vec![OUTCOME.to_owned()];
        after.extend(self.graph.numbering.columns(""));
        let request = MoveRequest {
            with_details: false,
            with_names: true,
            after: &after,
        };
        let start = self.graph.numbering.keys(&[id]);
        let rows = self.table.play()?.moves(&start, &request)?;

        let names = rows.names.expect("they were asked for");
        let outcomes = ArrayView::of(&rows.after[0]);
        let squares = &rows.after[1..];
        let placements = self.graph.numbering.placements(squares.iter(), names.len());
        let stays = |row| squares.iter().all(|column| column.is_valid(row));
        let named = |(row, placement): (usize, NodeId)| NamedMove {
            name: arrays::scalar(&names, &Kind::Text, row).to_string(),
            target: stays(row).then(|| self.graph.numbering.with_twins_sorted(placement | !id & 1)),
            draws: outcomes.int(row) == Outcome::Draw as i64,
        };
        Ok(placements.into_iter().enumerate().map(named).collect())
    }
}

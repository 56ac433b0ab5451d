//! Choosing the few positions to show.

use endlab_report::Judgement;
use endlab_table::{Diagram, Outcome, Scalar};

/// A position that a rule gets wrong.
#[derive(Clone)]
pub struct Counterexample {
    /// The position.
    pub diagram: Diagram,
    /// The move that it is wrong about, if it is a rule about moves.
    pub after: Option<String>,
    /// What the rule says.
    pub verdict: Scalar,
    /// The truth.
    pub outcome: Outcome,
    /// Whether the rule is wrong to fire or wrong not to.
    pub judgement: Judgement,
}

/// Small when the board is small and the men are close together, which is what makes a position easy to take in.
fn sprawl(diagram: &Diagram) -> i32 {
    let extent = |coordinate: fn(&endlab_table::Man) -> i32| {
        let all = || diagram.men.iter().map(coordinate);
        all().max().unwrap_or(0) - all().min().unwrap_or(0)
    };
    extent(|man| man.file) + extent(|man| man.rank) + 4 * (diagram.files + diagram.ranks)
}

/// The king moves that turn one position into the other, or into its mirror image.
fn difference(a: &Diagram, b: &Diagram) -> i32 {
    let moves = |mirrored: bool| {
        let nearest = |man: &endlab_table::Man| {
            let file = if mirrored {
                a.files + 1 - man.file
            } else {
                man.file
            };
            let same = b.men.iter().filter(|other| other.letter == man.letter);
            same.map(|other| (other.file - file).abs().max((other.rank - man.rank).abs()))
                .min()
                .unwrap_or(8)
        };
        a.men.iter().map(nearest).sum::<i32>()
    };
    moves(false).min(moves(true)) + i32::from(a.white_to_move != b.white_to_move)
}

/// The simplest candidate, and then again and again the one that best combines being simple and being unlike those
/// already chosen.
pub fn simplest_and_most_varied<T>(
    mut candidates: Vec<T>,
    wanted: usize,
    diagram: impl Fn(&T) -> &Diagram,
) -> Vec<T> {
    let mut chosen: Vec<T> = Vec::new();
    while chosen.len() < wanted {
        let cost = |candidate: &T| {
            let novelty = chosen
                .iter()
                .map(|other| difference(diagram(candidate), diagram(other)))
                .min()
                .unwrap_or(1);
            (novelty == 0, sprawl(diagram(candidate)) - novelty.min(8))
        };
        let Some(best) = (0..candidates.len()).min_by_key(|&index| cost(&candidates[index])) else {
            break;
        };
        chosen.push(candidates.remove(best));
    }
    chosen
}

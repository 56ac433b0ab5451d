//! The ideas that a user adds, as features.

use endlab_query::{Feature, Query};
use endlab_rules::Expression;
use endlab_table::{AFTER, Kind, Monitor, Result, Role, Text};

use super::{Idea, Time};
use crate::vocabulary::admission::{LARGEST_TERM, MAX_FEATURES, user_definition};

/// The most values that a number of the user's is compared with.
const MOST_BOUNDS: usize = 7;

/// The ideas among the `offered` features of some moves. Any other is left out, with a note.
pub fn users_ideas(
    moves: &mut Query,
    features: &[&Feature],
    offered: &[Text],
    monitor: &dyn Monitor,
) -> Result<Vec<Idea>> {
    let mut ideas = Vec::new();

    for offered in offered {
        let name = offered.as_str().to_lowercase();
        let expression = moves.scope.feature(offered)?;
        let is_full = ideas.len() == MAX_FEATURES;
        let limit = is_full.then(|| format!("the limit is {MAX_FEATURES} features"));
        if let Some(objection) = objection(moves, &expression).or(limit) {
            monitor.note(&format!("the feature `{name}` is left out: {objection}"));
            continue;
        }

        let feature = features
            .iter()
            .find(|it| it.name.as_str().eq_ignore_ascii_case(&name));
        let words = feature.map(|it| it.words.clone()).unwrap_or_default();
        let later = Text::new("idea", format!("{AFTER}{name}"));
        let definition = user_definition(&name, &name, expression.kind == Kind::Bool, &words);

        let mut idea = Idea::new(name, definition);
        if moves.scope.expression(&later).is_err() {
            idea.time = Time::Move;
        }
        if let Kind::Int(least, most) = expression.kind {
            let stride = ((most - least) as usize).div_ceil(MOST_BOUNDS).max(1);
            idea.bounds = (least..most).step_by(stride).collect();
        }
        ideas.push(idea);
    }
    Ok(ideas)
}

/// Why a step cannot use a feature, if it cannot.
fn objection(moves: &Query, feature: &Expression) -> Option<String> {
    let mut columns = moves.scope.columns_of(feature);
    if let Some(answer) = columns.find(|it| matches!(it.role, Role::Answer | Role::Depth)) {
        return Some(format!(
            "it uses `{}`, which gives the answer away",
            answer.name
        ));
    }

    match feature.kind {
        Kind::Bool => None,
        Kind::Int(least, most) if -LARGEST_TERM <= least && most <= LARGEST_TERM => None,
        Kind::Int(..) => Some(format!("it can pass the limit of ±{LARGEST_TERM}")),
        _ => Some("it is neither a whole number nor a condition".to_owned()),
    }
}

//! A strategy that was found, as TOML.

use endlab_discover::{FoundStep, FoundStrategy};
use endlab_query::{Feature, Selection};
use endlab_strategy::Goal;
use toml_edit::{ArrayOfTables, DocumentMut, InlineTable, Item, Table, Value, value};

use crate::pipeline::spec::FORMAT;

/// The parts of a `[[strategy]]` that its search writes.
pub struct WrittenStrategy {
    steps: Vec<FoundStep>,
    ideas: Vec<Feature>,
    /// The features that an earlier search may have written.
    idea_names: Vec<String>,
}

impl WrittenStrategy {
    pub fn of(found: &FoundStrategy) -> Self {
        Self {
            steps: found.steps.clone(),
            ideas: found.ideas.clone(),
            idea_names: found.idea_names.clone(),
        }
    }

    /// Replaces a strategy's steps and its usual ideas. The user's own features stay.
    pub fn write_into(&self, strategy: &mut Item) {
        let features = strategy["features"].or_insert(Item::Table(Table::new()));
        if let Some(features) = features.as_table_like_mut() {
            for name in &self.idea_names {
                features.remove(name);
            }
            for idea in &self.ideas {
                features.insert(idea.name.as_str(), feature_item(idea));
            }
        }

        let steps = ArrayOfTables::from_iter(self.steps.iter().map(step_table));
        strategy["step"] = match strategy.is_inline_table() {
            true => value(steps.into_array()),
            false => Item::ArrayOfTables(steps),
        };
    }
}

/// A whole pipeline, with one dataset and the strategy `found`. `rows` are those that it was found on.
pub fn pipeline_of_strategy(rows: &Selection, found: &FoundStrategy) -> String {
    let task = &found.prover.strategy;
    let mut document = DocumentMut::new();
    document["format"] = value(FORMAT);
    document["title"] = value(format!("{}, {}", rows.name(), task.task()));

    let names = found.prover.names();
    let is_used = |feature: &&Feature| names.contains(&feature.name.as_str().to_lowercase());
    let own_features = rows.features.iter().filter(is_used);

    let mut dataset = Table::new();
    dataset["name"] = value("positions");
    dataset["description"] = value("Every position, with the step that decides in it.");
    dataset["table"] = value(rows.name());

    let mut strategy = Table::new();
    strategy["name"] = value("found");
    strategy["side"] = value(task.side.name().to_lowercase());
    strategy["goal"] = value(if task.goal == Goal::Win {
        "win"
    } else {
        "hold"
    });
    if let Some(filter) = &rows.filter {
        strategy["where"] = value(filter.as_str());
    }
    let own_features = own_features.map(|it| (it.name.as_str(), feature_item(it)));
    strategy["features"] = Item::Table(own_features.collect());

    document["dataset"] = Item::ArrayOfTables(ArrayOfTables::from_iter([dataset]));
    document["strategy"] = Item::ArrayOfTables(ArrayOfTables::from_iter([strategy]));
    WrittenStrategy::of(found).write_into(&mut document["strategy"][0]);
    document.to_string()
}

fn feature_item(feature: &Feature) -> Item {
    let mut keys = InlineTable::new();
    if !feature.meaning.is_empty() {
        keys.insert("meaning", Value::from(&feature.meaning));
    }
    keys.insert("sql", Value::from(feature.sql.as_str()));
    value(keys)
}

fn step_table(step: &FoundStep) -> Table {
    let mut table = Table::new();
    table["name"] = value(&step.name);
    table["text"] = value(&step.words);
    table["sql"] = value(&step.sql);
    if let Some(prefer) = &step.prefer {
        table["prefer"] = value(prefer);
    }
    table
}

//! Compares whole tables with published statistics: Syzygy's counts and DTZ histograms, and the
//! longest mates.
//!
//! ```text
//! check_statistics FOLDER [dtz | dtm] [TABLE]...
//! ```
//!
//! The folder holds `syzygy-stats.txt` and `longest-mates.csv`, and for six men
//! `syzygy-stats-6.txt` and `longest-mates-6.csv`. With no table named, all 145 of up to five men
//! are checked, and with no metric named, both.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::time::Instant;
use std::{env, fs};

use endlab_chess::parse_material;
use endlab_slice_store::SliceStore;
use endlab_solver::{Census, CensusKey, Demand, Isa, Material, Metric, Solver, Wdl, census};
use shakmaty::Color;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const MEMORY: u64 = 12 << 30;
const DIFFERENCES_SHOWN: usize = 5;
/// Past this the fifty-move rule spoils a win, and our tables keep no depth.
const LONGEST_DTZ: u32 = 100;

const CHECKS: [Check; 2] = [
    Check {
        files: ["syzygy-stats.txt", "syzygy-stats-6.txt"],
        metric: Metric::Dtz,
        differences: count_differences,
    },
    Check {
        files: ["longest-mates.csv", "longest-mates-6.csv"],
        metric: Metric::Dtm,
        differences: mate_differences,
    },
];

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = env::args().skip(1).peekable();
    let folder = PathBuf::from(
        arguments
            .next()
            .ok_or("name the folder of the statistics")?,
    );

    let mut checks = Vec::from(CHECKS);
    if let Some(metric) = arguments.next_if(|word| CHECKS.iter().any(|check| check.is_of(word))) {
        checks.retain(|check| check.is_of(&metric));
    }

    let mut materials = Vec::new();
    for name in arguments {
        // The statistics name each table the way that the solver stores it.
        materials.push(parse_material(&name)?.stored());
    }
    if materials.is_empty() {
        materials.extend((3..=5).flat_map(Material::all_with));
    }

    let mut all_agree = true;
    for check in checks {
        all_agree &= check.run(&folder, &materials)?;
    }

    if !all_agree {
        return Err("some tables differ".into());
    }
    Ok(())
}

/// Some published files, and how a table is held against them.
struct Check {
    files: [&'static str; 2],
    metric: Metric,
    differences: fn(published: &str, &Material, &Census) -> Vec<String>,
}

impl Check {
    fn is_of(&self, metric: &str) -> bool {
        self.metric.name() == metric
    }

    /// Solves the tables, prints how they differ from the files, and tells whether all agree.
    fn run(&self, folder: &Path, materials: &[Material]) -> Result<bool, Box<dyn Error>> {
        let mut published = String::new();
        for file in self.files {
            published += &fs::read_to_string(folder.join(file))?;
            published.push('\n');
        }

        let whole = |material| Demand::whole(material, self.metric);
        let demands: Vec<_> = materials.iter().map(whole).collect();
        let store = SliceStore::without_cache(MEMORY);
        let start = Instant::now();
        let mut agreeing = 0;

        Solver::new(Isa::current(), &store).solve_each(&demands, |_, table| {
            let material = table.layout().material();
            let differences = match census(&table) {
                Ok(census) => (self.differences)(&published, material, &census),
                Err(error) => vec![error.to_string()],
            };

            if differences.is_empty() {
                agreeing += 1;
            }
            // These take minutes each, so silence would look like a hang.
            if differences.is_empty() && material.men().len() > 5 {
                let seconds = start.elapsed().as_secs();
                println!(
                    "{material} agrees on {}, after {seconds} s",
                    self.metric.name()
                );
            }
            for difference in differences.iter().take(DIFFERENCES_SHOWN) {
                println!("{material}: {difference}");
            }
        })?;

        println!(
            "{agreeing} of {} tables agree on {}; solving and counting took {:.0} s",
            demands.len(),
            self.metric.name(),
            start.elapsed().as_secs_f64()
        );
        Ok(agreeing == demands.len())
    }
}

/// A line of Syzygy's statistics, without its count: `123 positions win in 5 ply.`
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Statement {
    /// `white` or `black`.
    turn: String,
    /// What follows the word "positions".
    predicate: String,
}

/// How many symmetry classes each statement is true of.
type Counts = BTreeMap<Statement, u64>;

fn count_differences(statistics: &str, material: &Material, census: &Census) -> Vec<String> {
    let Some(theirs) = published_counts(statistics, material) else {
        return vec!["no statistics".to_owned()];
    };

    let mut ours = our_counts(census);
    // With the same men on both sides, the statistics may leave Black to move out.
    if *material == material.swapped() {
        ours.retain(|statement, _| theirs.keys().any(|listed| listed.turn == statement.turn));
    }

    let mut differences = Vec::new();
    for statement in ours.keys().chain(theirs.keys()) {
        let here = ours.get(statement);
        let there = theirs.get(statement);

        if here != there {
            let Statement { turn, predicate } = statement;
            differences.push(format!(
                "{turn} to move, {predicate} {here:?} here, {there:?} there"
            ));
        }
    }
    differences
}

fn published_counts(statistics: &str, material: &Material) -> Option<Counts> {
    let (_, section) = statistics.split_once(&format!("########## {material} ##########"))?;
    let mut counts = Counts::new();
    let mut turn = String::new();

    for line in section.lines().take_while(|line| !line.starts_with('#')) {
        if let Some(side) = line.strip_suffix(" to move:") {
            turn = side.to_lowercase();
        } else if let Some((count, predicate)) = line.split_once(" positions ") {
            let count = count.parse().ok()?;

            if count > 0 && !names_spoilt_depth(predicate) {
                let statement = Statement {
                    turn: turn.clone(),
                    predicate: predicate.to_owned(),
                };
                counts.insert(statement, count);
            }
        }
    }
    Some(counts)
}

fn names_spoilt_depth(predicate: &str) -> bool {
    let mut numbers = predicate.split(' ').flat_map(str::parse::<u32>);
    numbers.any(|plies| plies > LONGEST_DTZ)
}

fn our_counts(census: &Census) -> Counts {
    let mut counts = Counts::new();

    for (&CensusKey { turn, wdl, mark }, entry) in census {
        for predicate in predicates(wdl, Metric::Dtz.depth(mark)) {
            let turn = turn.to_string();
            *counts.entry(Statement { turn, predicate }).or_default() += entry.classes;
        }
    }
    counts
}

/// All that the statistics would say of a position.
fn predicates(wdl: Wdl, dtz: Option<u32>) -> Vec<String> {
    match (wdl, dtz) {
        (Wdl::Draw, _) => vec!["are draws.".into()],
        (Wdl::Win, None) => vec!["are cursed wins.".into()],
        (Wdl::Loss, None) => vec!["are cursed losses.".into()],
        (Wdl::Win, Some(plies)) => vec!["are wins.".into(), format!("win in {plies} ply.")],
        (Wdl::Loss, Some(plies)) => vec!["are losses.".into(), format!("lose in {plies} ply.")],
    }
}

fn mate_differences(mates: &str, material: &Material, census: &Census) -> Vec<String> {
    Color::ALL
        .into_iter()
        .filter_map(|winner| mate_difference(mates, material, census, winner))
        .collect()
}

/// The list has a line for each winner, whose men it names first. The line ends with the plies.
fn mate_difference(
    mates: &str,
    material: &Material,
    census: &Census,
    winner: Color,
) -> Option<String> {
    let winner_first = match winner {
        Color::White => material.clone(),
        Color::Black => material.swapped(),
    };
    let id = winner_first.to_string().replace('v', "");

    let Some(line) = mates
        .lines()
        .find(|line| line.split(',').next() == Some(&id))
    else {
        // The list leaves out a bare king, which cannot win.
        let has_men = winner_first.army(Color::White).next().is_some();
        return has_men.then(|| format!("no longest mate is listed for {id}"));
    };

    let last_column = line.trim().rsplit(',').next().unwrap_or_default();
    let theirs = last_column.parse().ok();
    let ours = longest_win(census, winner);

    (ours != theirs).then(|| format!("the longest mate of {id} is {ours:?} here, {theirs:?} there"))
}

/// The plies of the longest mate, with the winner to move.
fn longest_win(census: &Census, winner: Color) -> Option<u32> {
    census
        .keys()
        .filter(|key| key.turn == winner && key.wdl == Wdl::Win)
        .map(|key| key.mark)
        .max()
}

//! Compares whole tables with published statistics: Syzygy's counts and DTZ histograms, and the longest mates.
//!
//! ```text
//! check_statistics FOLDER [TABLE]...
//! ```
//!
//! The folder holds `syzygy-stats.txt` and `longest-mates.csv`. With no table named, all 145 are checked.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::PathBuf;
use std::time::Instant;
use std::{env, fs};

use endlab_chess::parse_material;
use endlab_solver::{Census, Demand, Isa, Material, Metric, Solver, Wdl, census};
use shakmaty::Color;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Symmetry classes by side to move and by what a line of the statistics says of them.
type Counts = BTreeMap<(String, String), u64>;

fn published_counts(statistics: &str, material: &Material) -> Option<Counts> {
    let (_, section) = statistics.split_once(&format!("########## {material} ##########"))?;
    let (mut counts, mut turn) = (Counts::new(), String::new());
    for line in section.lines().take_while(|line| !line.starts_with('#')) {
        if let Some(side) = line.strip_suffix(" to move:") {
            turn = side.to_lowercase();
        } else if let Some((count, what)) = line.split_once(" positions ") {
            let is_cursed_depth = what
                .split(' ')
                .any(|word| word.parse().is_ok_and(|plies: u32| plies > 100));
            let count = count.parse().ok()?;
            counts.extend(
                (count > 0 && !is_cursed_depth).then(|| ((turn.clone(), what.to_owned()), count)),
            );
        }
    }
    Some(counts)
}

fn our_counts(census: &Census) -> Counts {
    let mut counts = Counts::new();
    for (&(turn, wdl, mark), entry) in census {
        let lines = match (wdl, Metric::Dtz.depth(mark)) {
            (Wdl::Draw, _) => vec!["are draws.".to_owned()],
            (Wdl::Win, None) => vec!["are cursed wins.".to_owned()],
            (Wdl::Loss, None) => vec!["are cursed losses.".to_owned()],
            (Wdl::Win, Some(plies)) => vec!["are wins.".to_owned(), format!("win in {plies} ply.")],
            (Wdl::Loss, Some(plies)) => {
                vec!["are losses.".to_owned(), format!("lose in {plies} ply.")]
            }
        };
        lines
            .into_iter()
            .for_each(|line| *counts.entry((turn.to_string(), line)).or_default() += entry.classes);
    }
    counts
}

fn count_differences(statistics: &str, material: &Material, census: &Census) -> Vec<String> {
    let Some(theirs) = published_counts(statistics, material) else {
        return vec!["no statistics".to_owned()];
    };
    let mut ours = our_counts(census);
    // With the same men on both sides, the statistics may leave Black to move out.
    ours.retain(|(turn, _), _| {
        *material != material.swapped() || theirs.keys().any(|(listed, _)| listed == turn)
    });
    let lines = ours
        .keys()
        .chain(theirs.keys())
        .filter(|line| ours.get(line) != theirs.get(line));
    lines
        .map(|line| {
            format!(
                "{} to move, {} {:?} here, {:?} there",
                line.0,
                line.1,
                ours.get(line),
                theirs.get(line)
            )
        })
        .collect()
}

fn mate_differences(mates: &str, material: &Material, census: &Census) -> Vec<String> {
    let difference = |(winner, seen_as): (Color, Material)| {
        let id = seen_as.to_string().replace('v', "");
        let Some(row) = mates.lines().find(|row| row.split(',').next() == Some(&id)) else {
            // The list leaves out a bare White king, which cannot win.
            return seen_as
                .army(Color::White)
                .next()
                .map(|_| format!("no longest mate is listed for {id}"));
        };
        let theirs = row
            .trim()
            .rsplit(',')
            .next()
            .and_then(|plies| plies.parse::<u32>().ok());
        let ours = census
            .keys()
            .filter(|&&(turn, wdl, _)| (turn, wdl) == (winner, Wdl::Win))
            .map(|key| key.2)
            .max();
        (ours != theirs)
            .then(|| format!("the longest mate of {id} is {ours:?} here, {theirs:?} there"))
    };
    [
        (Color::White, material.clone()),
        (Color::Black, material.swapped()),
    ]
    .into_iter()
    .filter_map(difference)
    .collect()
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(
        env::args()
            .nth(1)
            .ok_or("name the folder of the statistics")?,
    );
    let mut materials: Vec<_> = env::args()
        .skip(2)
        .map(|name| parse_material(&name))
        .collect::<Result<_, _>>()?;
    if materials.is_empty() {
        materials.extend((3..=5).flat_map(Material::all_with));
    }
    let questions: Vec<_> = materials.iter().map(Demand::whole).collect();
    let mut failed = 0;
    type Check = fn(&str, &Material, &Census) -> Vec<String>;
    let checks: [(_, _, Check); 2] = [
        (Metric::Dtz, "syzygy-stats.txt", count_differences),
        (Metric::Dtm, "longest-mates.csv", mate_differences),
    ];
    for (metric, file, differences) in checks {
        let (published, start, mut agreeing) =
            (fs::read_to_string(folder.join(file))?, Instant::now(), 0);
        Solver::new(Isa::current()).solve_each(&questions, metric, |table| {
            let material = table.layout.material();
            let differences = differences(&published, material, &census(Isa::current(), table));
            differences
                .iter()
                .take(5)
                .for_each(|difference| println!("{material}: {difference}"));
            agreeing += usize::from(differences.is_empty());
        });
        let (total, seconds) = (materials.len(), start.elapsed().as_secs_f64());
        println!(
            "{agreeing} of {total} tables agree with {file}; solving and counting {} took {seconds:.0} s",
            metric.name()
        );
        failed += total - agreeing;
    }
    if failed == 0 {
        Ok(())
    } else {
        Err("some tables differ".into())
    }
}

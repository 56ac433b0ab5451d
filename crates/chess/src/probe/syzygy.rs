//! Comparing our tables with Syzygy files, position by position.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use endlab_solver::Material;
use endlab_table::arrays::ArrayView;
use endlab_table::{Error, Key, Monitor, Outcome, RecordBatch, Request, Result, Table, Work};
use rayon::prelude::*;
use shakmaty::{Chess, Position};
use shakmaty_syzygy::filesystem::{Filesystem, RandomAccessFile, ReadHint};
use shakmaty_syzygy::{MaybeRounded, SyzygyError, Wdl};

use crate::{ChessTable, diagram_of, parse_material};

const DIFFERENCES_SHOWN: usize = 5;

/// How one table compares.
#[derive(Default)]
pub struct Comparison {
    /// The positions compared: one of each symmetry class.
    pub positions: u64,
    /// How many differ.
    pub differing: u64,
    /// The first few that do, in words.
    pub examples: Vec<String>,
}

/// A folder of Syzygy files.
pub struct SyzygyFolder {
    folder: PathBuf,
    /// The endings of few enough men that have a WDL file there, smallest first.
    pub materials: Vec<Material>,
}

impl SyzygyFolder {
    /// Lists the folder.
    pub fn open(folder: &Path) -> Result<Self> {
        let names = fs::read_dir(folder)
            .map_err(Error::unreadable(folder))?
            .flatten()
            .map(|file| file.file_name());
        let mut materials: Vec<_> = names
            .filter_map(|name| parse_material(name.to_str()?.strip_suffix(".rtbw")?).ok())
            .collect();
        materials.sort_by_cached_key(|material| (material.men().len(), material.to_string()));
        if materials.is_empty() {
            return Err(Error::bad_input(format!(
                "{} holds no Syzygy .rtbw file of up to {} men",
                folder.display(),
                crate::MAX_MEN
            )));
        }
        Ok(Self {
            folder: folder.to_owned(),
            materials,
        })
    }

    /// Whether the folder has depths for an ending.
    pub fn has_dtz(&self, material: &Material) -> bool {
        [material, &material.swapped()]
            .iter()
            .any(|material| self.folder.join(format!("{material}.rtbz")).exists())
    }

    /// Compares `outcome`, `outcome50` and, where the folder has it, `dtz`.
    pub fn compare(
        &self,
        table: &std::sync::Arc<ChessTable>,
        monitor: &dyn Monitor,
    ) -> Result<Comparison> {
        let mut files = shakmaty_syzygy::Tablebase::with_filesystem(Arc::new(InMemory));
        files
            .add_directory(&self.folder)
            .map_err(Error::unreadable(&self.folder))?;
        let keys = table
            .columns()
            .iter()
            .filter(|column| column.is_key())
            .map(|column| column.name.as_str());
        let columns: Vec<_> = ["outcome", "outcome50", "dtz"]
            .into_iter()
            .chain(keys)
            .map(str::to_owned)
            .collect();
        let mut scan = table.clone().scan(&Request {
            columns: &columns,
            canonical: true,
            prefilter: None,
        })?;
        let batches: Vec<_> = (0..scan.sizes().len()).collect();
        scan.solve(&batches)?;
        let work = Work::begin(
            monitor,
            &format!("comparing {}", table.name()),
            batches.len() as u64,
        );
        let with_dtz = self.has_dtz(table.material());
        let compare = |&batch: &usize| {
            compare_batch(&files, table, &scan.batch(batch), with_dtz).inspect(|_| work.step())
        };
        batches
            .par_iter()
            .map(compare)
            .try_reduce(Comparison::default, |mut all, more| {
                (all.positions, all.differing) = (
                    all.positions + more.positions,
                    all.differing + more.differing,
                );
                all.examples.extend(more.examples);
                all.examples.truncate(DIFFERENCES_SHOWN);
                Ok(all)
            })
    }
}

type Files = shakmaty_syzygy::Tablebase<Chess>;

fn compare_batch(
    files: &Files,
    table: &std::sync::Arc<ChessTable>,
    batch: &RecordBatch,
    with_dtz: bool,
) -> Result<Comparison> {
    let columns: Vec<_> = batch
        .columns()
        .iter()
        .map(|array| ArrayView::of(array))
        .collect();
    let mut comparison = Comparison {
        positions: batch.num_rows() as u64,
        ..Comparison::default()
    };
    for row in 0..batch.num_rows() {
        let position = table.position(
            &columns[3..]
                .iter()
                .map(|column| column.int(row) as i32)
                .collect::<Key>(),
        )?;
        let outcomes = [0, 1].map(|column| Outcome::ALL[columns[column].int(row) as usize]);
        let dtz = (with_dtz && outcomes[1] != Outcome::Draw).then(|| columns[2].int(row) as i32);
        let failed = |error| {
            Error::failure(format!(
                "cannot read Syzygy's value of {}: {error}",
                diagram_of(&position).text
            ))
        };
        if let Some(difference) = difference(files, &position, outcomes, dtz).map_err(failed)? {
            comparison.differing += 1;
            if comparison.examples.len() < DIFFERENCES_SHOWN {
                comparison
                    .examples
                    .push(format!("{}: {difference}", diagram_of(&position).text));
            }
        }
    }
    Ok(comparison)
}

fn difference(
    files: &Files,
    position: &Chess,
    ours: [Outcome; 2],
    dtz: Option<i32>,
) -> Result<Option<String>, SyzygyError> {
    let wdl = files.probe_wdl_after_zeroing(position)?;
    let outcome = if wdl == Wdl::Draw {
        Outcome::Draw
    } else {
        Outcome::win_for(position.turn().is_white() == (wdl > Wdl::Draw))
    };
    let theirs = [
        outcome,
        if matches!(wdl, Wdl::Win | Wdl::Loss) {
            outcome
        } else {
            Outcome::Draw
        },
    ];
    if ours != theirs {
        return Ok(Some(format!(
            "outcome and outcome50 are {} and {}, but Syzygy has {} and {}",
            ours[0], ours[1], theirs[0], theirs[1]
        )));
    }
    let Some(dtz) = dtz else { return Ok(None) };
    // Syzygy reads a mate as one ply, and a file that stores moves may read one ply too low. Where the file holds only
    // the other side to move, such a reading hides behind an equal one that is precise.
    let theirs = files.probe_dtz(position)?;
    let is_rounded =
        |position: &Chess| matches!(files.probe_dtz(position), Ok(MaybeRounded::Rounded(_)));
    let may_be_low = || {
        is_rounded(position)
            || position
                .legal_moves()
                .into_iter()
                .any(|step| is_rounded(&crate::probe::after(position, step)))
    };
    let theirs = theirs.ignore_rounding().0.abs();
    let agrees = if dtz == 0 {
        position.is_checkmate()
    } else {
        dtz == theirs || dtz == theirs + 1 && may_be_low()
    };
    Ok((!agrees).then(|| format!("dtz is {dtz}, but Syzygy has {theirs}")))
}

/// Every position of a file is read, so one read of the whole file is far cheaper than one for each.
struct InMemory;

struct Bytes(Vec<u8>);

impl Filesystem for InMemory {
    fn regular_file_size(&self, path: &Path) -> io::Result<u64> {
        let about = fs::metadata(path)?;
        if about.is_file() {
            Ok(about.len())
        } else {
            Err(io::ErrorKind::InvalidInput.into())
        }
    }

    fn read_dir(&self, path: &Path) -> io::Result<Vec<PathBuf>> {
        fs::read_dir(path)?.map(|file| Ok(file?.path())).collect()
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn RandomAccessFile>> {
        Ok(Box::new(Bytes(fs::read(path)?)))
    }
}

impl RandomAccessFile for Bytes {
    fn read_at(&self, buffer: &mut [u8], offset: u64, _: ReadHint) -> io::Result<usize> {
        io::Read::read(
            &mut self.0.get(offset as usize..).unwrap_or_default(),
            buffer,
        )
    }
}

//! The members of a zip archive.

use std::io::{self, Read};
use std::path::Path;

use endlab_table::Result;
use positioned_io::SizeCursor;
use self_cell::{MutBorrow, self_cell};
use zip::ZipArchive;

use super::shared_file::SharedFile;
use super::stream::{Stream, Streams};
use crate::error::ExchangeError;

type Archive = ZipArchive<SizeCursor<SharedFile>>;
type Contents<'a> = zip::read::ZipFile<'a, SizeCursor<SharedFile>>;

self_cell!(
    /// A member with its own handle on the archive, from which the `zip` crate only lends it.
    struct Member {
        owner: MutBorrow<Archive>,
        #[not_covariant]
        dependent: Contents,
    }
);

impl Read for Member {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.with_dependent_mut(|_, contents| contents.read(buffer))
    }
}

/// The text of each member, which messages call `archive/member`.
pub fn members(name: String, file: SharedFile) -> Result<Streams> {
    let archive = ZipArchive::new(file.cursor()).map_err(|reason| ExchangeError::DamagedZip {
        file: name.clone(),
        reason,
    })?;

    let streams = (0..archive.len()).filter_map(move |index| {
        let member = archive.name_for_index(index)?;
        let is_wanted = !member.ends_with(['/', '\\']) && !is_added_by_macos(member);
        let file = format!("{name}/{}", member.replace(char::is_control, " "));
        is_wanted.then(|| open(&archive, index, file))
    });
    Ok(Box::new(streams))
}

fn open(archive: &Archive, index: usize, file: String) -> Result<Stream> {
    let handle = MutBorrow::new(archive.clone());

    match Member::try_new(handle, |archive| archive.borrow_mut().by_index(index)) {
        Ok(member) => Stream::new(file, member, false)?.unpacked(),
        Err(reason) => Err(ExchangeError::UnreadableMember { file, reason }.into()),
    }
}

fn is_added_by_macos(member: &str) -> bool {
    let mut components = Path::new(member).iter();
    components.any(|component| component == "__MACOSX" || component == ".DS_Store")
}

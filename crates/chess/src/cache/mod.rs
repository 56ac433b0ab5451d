//! Solved slices on disk.
//!
//! A [`pack`] is one file of slices, the [`folder`] holds the packs within a limit on its size, and
//! the [`archive`] is how the solver reads and writes them.
//!
//! A pack is written under a temporary name and renamed, and never changes after that. So processes
//! need no lock: the worst that one can do to another is to remove a pack, which is then solved
//! again.

pub mod archive;
pub mod folder;
pub mod pack;

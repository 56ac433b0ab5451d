//! Positions, and the moves from them.

use endlab_table::Key;

use crate::model::{MAX_FILES, Model};

pub const WHITE: usize = 0;
pub const BLACK: usize = 1;

/// A gap in the low three bits, and above it a bit for the side that has advanced there. A closed file is 0.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct File(u8);

impl File {
    pub fn gap(self) -> u8 {
        self.0 & 7
    }

    fn is_open_to(self, side: usize) -> bool {
        self.gap() > 0 && self.0 & 16 >> side == 0
    }

    fn advanced(self, side: usize) -> Self {
        if self.gap() == 1 {
            Self(0)
        } else {
            Self((self.0 - 1) | 8 << side)
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub files: [File; MAX_FILES],
    /// Each side's king, by its file from 0.
    pub kings: [u8; 2],
    spare: [u8; 2],
    /// King moves since the last advance, where a counter counts them.
    waited: u8,
}

impl Position {
    /// The key of a row: the gaps, then the kings' files. Black's king changes fastest.
    pub fn key_of_row(model: Model, row: usize) -> Key {
        let (files, gaps) = (model.files, usize::from(model.gap));
        let gap = |file| row / (files * files) / gaps.pow((files - 1 - file) as u32) % gaps;
        (0..files)
            .map(gap)
            .chain([row / files % files, row % files])
            .map(|value| value as i32 + 1)
            .collect()
    }

    pub fn start(model: Model, key: &Key) -> Self {
        let files = std::array::from_fn(|file| {
            File(if file < model.files {
                key[file] as u8
            } else {
                0
            })
        });
        let kings = [WHITE, BLACK].map(|side| key[model.files + side] as u8 - 1);
        Self {
            files,
            kings,
            spare: [model.spare.unwrap_or(1); 2],
            waited: 0,
        }
    }

    /// Whether the counter has ended the game.
    pub fn is_drawn(self, model: Model) -> bool {
        model.counter == Some(self.waited)
    }

    /// The positions after a side's moves: the advance, then the king's moves.
    pub fn moves(self, model: Model, side: usize) -> impl Iterator<Item = Self> {
        let (king, may_walk) = (self.kings[side], self.spare[side] > 0);
        let reaches = move |&file: &u8| {
            may_walk && file != king && (!model.steps || file.abs_diff(king) == 1)
        };
        let walks = (0..model.files as u8)
            .filter(reaches)
            .map(move |file| self.walked(model, side, file));
        self.advanced(side).into_iter().chain(walks)
    }

    fn advanced(mut self, side: usize) -> Option<Self> {
        let file = Some(&mut self.files[usize::from(self.kings[side])])
            .filter(|file| file.is_open_to(side))?;
        (*file, self.waited) = (file.advanced(side), 0);
        Some(self)
    }

    fn walked(mut self, model: Model, side: usize, file: u8) -> Self {
        self.kings[side] = file;
        self.spare[side] -= u8::from(model.spare.is_some());
        self.waited += u8::from(model.counter.is_some());
        self
    }

    /// The one position that stands for all with the same files in another order; for a stepping king, mirrored.
    pub fn symmetry_class(self, model: Model) -> Self {
        let mut image = self;
        if model.steps {
            image.files[..model.files].reverse();
            image.kings = self.kings.map(|king| model.files as u8 - 1 - king);
            return self.min(image);
        }
        let [white, black] = self.kings.map(usize::from);
        image.files.swap(0, white);
        let served = if white == black { 1 } else { 2 };
        if white != black {
            image.files.swap(1, if black == 0 { white } else { black });
        }
        image.files[served..model.files].sort_unstable();
        Self {
            kings: [0, served as u8 - 1],
            ..image
        }
    }

    /// As [`Position::symmetry_class`], after closing the files in which neither side can ever advance.
    pub fn simplified(mut self, model: Model) -> Self {
        for (number, file) in (0..).zip(&mut self.files[..model.files]) {
            let is_usable = |side: usize| {
                let distance =
                    self.kings[side]
                        .abs_diff(number)
                        .min(if model.steps { u8::MAX } else { 1 });
                file.is_open_to(side) && (model.spare.is_none() || distance <= self.spare[side])
            };
            if !is_usable(WHITE) && !is_usable(BLACK) {
                *file = File::default();
            }
        }
        self.symmetry_class(model)
    }
}

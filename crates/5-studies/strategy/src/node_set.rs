//! A set of placements, which takes room only near those that it has.

use crate::numbering::NodeId;

const WORDS_PER_PAGE: usize = 64;
const IDS_PER_PAGE: usize = 64 * WORDS_PER_PAGE;

/// The page that stands for all that are empty.
const EMPTY_PAGE: u32 = 0;

/// A bit for each placement, in pages that are made when they are first needed.
pub struct NodeSet {
    /// For each run of placements, the place of its page.
    directory: Vec<u32>,
    pages: Vec<[Word; WORDS_PER_PAGE]>,
    count: usize,
}

#[derive(Clone, Copy, Default)]
struct Word {
    bits: u64,
    /// The members before this word, once the set is [counted](NodeSet::count_places).
    earlier: u32,
}

impl NodeSet {
    /// An empty set of numbers below a limit.
    pub fn below(limit: u64) -> Self {
        Self {
            directory: vec![EMPTY_PAGE; (limit as usize).div_ceil(IDS_PER_PAGE)],
            pages: vec![[Word::default(); WORDS_PER_PAGE]],
            count: 0,
        }
    }

    pub fn len(&self) -> usize {
        self.count
    }

    pub fn bytes(&self) -> u64 {
        (size_of_val(&self.directory[..]) + self.pages.capacity() * size_of_val(&self.pages[0]))
            as u64
    }

    #[inline]
    fn word(&self, id: NodeId) -> Word {
        let page = self.directory[id as usize / IDS_PER_PAGE];
        self.pages[page as usize][id as usize / 64 % WORDS_PER_PAGE]
    }

    #[inline]
    pub fn contains(&self, id: NodeId) -> bool {
        self.word(id).bits >> (id % 64) & 1 == 1
    }

    /// Adds a placement, and tells whether it is new.
    #[inline]
    pub fn insert(&mut self, id: NodeId) -> bool {
        let page = &mut self.directory[id as usize / IDS_PER_PAGE];
        if *page == EMPTY_PAGE {
            *page = self.pages.len() as u32;
            self.pages.push([Word::default(); WORDS_PER_PAGE]);
        }

        let word = &mut self.pages[*page as usize][id as usize / 64 % WORDS_PER_PAGE];
        let is_new = word.bits >> (id % 64) & 1 == 0;
        word.bits |= 1 << (id % 64);
        self.count += usize::from(is_new);
        is_new
    }

    /// Readies [`NodeSet::place_of`], for as long as nothing is added.
    pub fn count_places(&mut self) {
        let mut earlier = 0;
        for &page in self.directory.iter().filter(|&&page| page != EMPTY_PAGE) {
            for word in &mut self.pages[page as usize] {
                word.earlier = earlier;
                earlier += word.bits.count_ones();
            }
        }
    }

    /// How many members are less than one.
    #[inline]
    pub fn place_of(&self, member: NodeId) -> usize {
        let word = self.word(member);
        let lower = word.bits & ((1 << (member % 64)) - 1);
        (word.earlier + lower.count_ones()) as usize
    }

    /// The member that has a place, once the set is counted.
    pub fn member_at(&self, place: usize) -> NodeId {
        let starts_in_time = |&page: &u32| {
            page != EMPTY_PAGE && self.pages[page as usize][0].earlier as usize <= place
        };
        let run = self.directory.iter().rposition(starts_in_time);

        let first = (run.expect("the set has a member") * IDS_PER_PAGE) as NodeId;
        let mut members = (first..).filter(|&id| self.contains(id));
        members
            .find(|&id| self.place_of(id) == place)
            .expect("the set has so many members")
    }

    /// The members, in rising order.
    pub fn iter(&self) -> impl Iterator<Item = NodeId> {
        let pages = self
            .directory
            .iter()
            .enumerate()
            .filter(|&(_, &page)| page != EMPTY_PAGE);
        let words =
            pages.flat_map(|(run, &page)| (run * WORDS_PER_PAGE..).zip(&self.pages[page as usize]));

        words.flat_map(|(place, word)| {
            let rests =
                std::iter::successors(Some(word.bits), |bits| Some(bits & bits.wrapping_sub(1)));
            let rests = rests.take_while(|&bits| bits != 0);
            rests.map(move |bits| 64 * place as NodeId + bits.trailing_zeros())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn members_have_their_places_in_rising_order_however_they_came() {
        let mut set = NodeSet::below(1 << 31);
        let news = [(1 << 31) - 1, 70, 5000, 64, 70].map(|id| set.insert(id));
        set.count_places();

        assert_eq!(news, [true, true, true, true, false]);
        assert!(set.iter().eq([64, 70, 5000, (1 << 31) - 1]));
        assert!(set.iter().map(|id| set.place_of(id)).eq(0..set.len()));
        assert!(
            set.iter()
                .eq((0..set.len()).map(|place| set.member_at(place)))
        );
        assert!(!set.contains(65) && !set.contains(1 << 30));
    }
}

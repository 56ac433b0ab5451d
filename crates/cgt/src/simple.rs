//! The games that have names: a number, plus ups or downs, plus a nimber.

use std::fmt;

use crate::{Dyadic, Game, Games};

/// A sum such as `1/2^*`.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct NumberUpStar {
    /// The number.
    pub number: Dyadic,
    /// The ups; downs count as negative.
    pub ups: i32,
    /// The size of the nim heap.
    pub star: u32,
}

impl NumberUpStar {
    /// The number, if that is all of it.
    pub fn as_number(self) -> Option<Dyadic> {
        (self.ups == 0 && self.star == 0).then_some(self.number)
    }
}

impl From<Dyadic> for NumberUpStar {
    fn from(number: Dyadic) -> Self {
        Self {
            number,
            ups: 0,
            star: 0,
        }
    }
}

impl fmt::Display for NumberUpStar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.number != Dyadic::default() || self.as_number().is_some() {
            write!(f, "{}", self.number)?;
        }
        let arrow = if self.ups > 0 { "^" } else { "v" };
        match self.ups.unsigned_abs() {
            count @ 0..=2 => f.write_str(&arrow.repeat(count as usize))?,
            count => write!(f, "{arrow}{count}")?,
        }
        match self.star {
            0 => Ok(()),
            1 => f.write_str("*"),
            heap => write!(f, "*{heap}"),
        }
    }
}

impl Games {
    /// A whole number of free moves for Left; for Right, if negative.
    pub fn integer(&mut self, moves: i64) -> Game {
        (0..moves.abs()).fold(Game::ZERO, |fewer, _| match moves > 0 {
            true => self.intern(vec![fewer], Vec::new()),
            false => self.intern(Vec::new(), vec![fewer]),
        })
    }

    /// A number.
    pub fn number(&mut self, number: Dyadic) -> Game {
        if let Some(moves) = number.as_integer() {
            return self.integer(moves);
        }
        let [below, above] = [-1, 1].map(|units| vec![self.number(number.step(units))]);
        self.intern(below, above)
    }

    /// A number, plus ups, plus a nimber.
    pub fn simple(&mut self, value: NumberUpStar) -> Game {
        let number = self.number(value.number);
        let (own, other) = match (value.ups.abs(), value.star) {
            (0, heap) => {
                let mut heaps = vec![number];
                for _ in 0..heap {
                    heaps.push(self.intern(heaps.clone(), heaps.clone()));
                }
                return heaps[heap as usize];
            }
            (1, 1) => (
                vec![number, self.simple(NumberUpStar { ups: 0, ..value })],
                vec![number],
            ),
            _ => {
                let fewer = NumberUpStar {
                    ups: value.ups - value.ups.signum(),
                    star: value.star ^ 1,
                    ..value
                };
                (vec![number], vec![self.simple(fewer)])
            }
        };
        if value.ups > 0 {
            self.intern(own, other)
        } else {
            self.intern(other, own)
        }
    }

    /// The name of a canonical form, given the names of its options. It undoes [`Games::simple`].
    pub(crate) fn recognise(&self, left: &[Game], right: &[Game]) -> Option<NumberUpStar> {
        let named = |options: &[Game]| {
            let mut names = options
                .iter()
                .map(|&option| self.as_simple(option))
                .collect::<Option<Vec<_>>>()?;
            names.sort_unstable();
            Some(names)
        };
        let (left, right) = (named(left)?, named(right)?);
        let are_heaps = |names: &[NumberUpStar]| {
            (0..).zip(names).all(|(star, name)| {
                *name
                    == NumberUpStar {
                        number: names[0].number,
                        ups: 0,
                        star,
                    }
            })
        };
        match (left.as_slice(), right.as_slice()) {
            ([], []) => Some(NumberUpStar::default()),
            ([below], []) => Some(below.as_number()?.step(1).into()),
            ([], [above]) => Some(above.as_number()?.step(-1).into()),
            ([below], [above]) if below.number < above.number => {
                Some(below.as_number()?.midpoint(above.as_number()?).into())
            }
            ([first, ..], _) if left == right && are_heaps(&left) => Some(NumberUpStar {
                star: left.len() as u32,
                ..*first
            }),
            _ => [(&left, &right, 1), (&right, &left, -1)]
                .into_iter()
                .find_map(|(own, other, up)| {
                    let (number, &[answer]) = (own.first()?.as_number()?, other.as_slice()) else {
                        return None;
                    };
                    match own.len() {
                        _ if answer.number != number => None,
                        1 if answer.ups * up >= 0 => Some(NumberUpStar {
                            ups: answer.ups + up,
                            star: answer.star ^ 1,
                            number,
                        }),
                        2 if are_heaps(own) && answer == own[0] => Some(NumberUpStar {
                            ups: up,
                            star: 1,
                            number,
                        }),
                        _ => None,
                    }
                }),
        }
    }
}

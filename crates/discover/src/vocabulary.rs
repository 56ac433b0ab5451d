//! The terms of a table, made from the roles of its columns.

use endlab_rules::Scope;
use endlab_table::{Column, Kind, Outcome, Result, Role, Text};

use crate::list::MAX_CONDITIONS;
use crate::term::{Checked, Nature, Term};

const MAX_FEATURES: usize = 64;

/// The terms that a search may use. The first is zero, which fills the places that a condition leaves empty.
#[derive(Clone)]
pub struct Vocabulary {
    pub(crate) terms: Vec<Checked>,
    pub(crate) scope: Scope,
    pub(crate) columns: Vec<Column>,
}

/// A man, or a square that a man may head for.
#[derive(Clone)]
struct Spot {
    /// The FEN letter of a man.
    letter: char,
    words: String,
    file: String,
    rank: String,
    /// Absent in a game that has only coordinates.
    square: Option<String>,
}

impl Spot {
    fn is(&self, kinds: &str) -> bool {
        kinds.contains(self.letter.to_ascii_lowercase())
    }

    fn gaps(&self, other: &Self) -> [String; 2] {
        [
            format!("abs({} - {})", self.file, other.file),
            format!("abs({} - {})", self.rank, other.rank),
        ]
    }

    fn distance(&self, other: &Self, obscurity: i64) -> Term {
        let sql = match self.square.as_ref().zip(other.square.as_ref()) {
            Some((a, b)) => format!("dist({a}, {b})"),
            None => format!("greatest({})", self.gaps(other).join(", ")),
        };
        Term::number(
            sql,
            format!("the distance from {} to {}", self.words, other.words),
            obscurity,
        )
    }

    fn manhattan(&self, other: &Self) -> Term {
        let sql = match self.square.as_ref().zip(other.square.as_ref()) {
            Some((a, b)) => format!("manhattan({a}, {b})"),
            None => format!("({})", self.gaps(other).join(" + ")),
        };
        Term::number(
            sql,
            format!(
                "the Manhattan distance from {} to {}",
                self.words, other.words
            ),
            2,
        )
    }

    fn colour(&self) -> Option<Term> {
        let words =
            ["light", "dark"].map(|colour| format!("the square of {} is {colour}", self.words));
        Some(Term::truth(
            &format!("is_dark({})", self.square.as_ref()?),
            words,
            1,
        ))
    }

    /// The square so many ranks ahead of a pawn and files to its right, or the nearest one on the board.
    fn ahead(&self, ranks: i32, files: i32) -> Self {
        let (own_file, own_rank, is_white) = (&self.file, &self.rank, self.letter == 'P');
        let (rank, words) = match (ranks, is_white) {
            (1, _) => (
                format!("({own_rank} {} 1)", if is_white { '+' } else { '-' }),
                "the square ahead of",
            ),
            (2, true) => (
                format!("least({own_rank} + 2, 8)"),
                "the square two ahead of",
            ),
            (2, false) => (
                format!("greatest({own_rank} - 2, 1)"),
                "the square two ahead of",
            ),
            _ => (
                if is_white { "8" } else { "1" }.to_owned(),
                "the promotion square of",
            ),
        };
        let (file, side) = match files {
            0 => (own_file.clone(), ""),
            1 => (format!("least({own_file} + 1, 8)"), "the square right of "),
            _ => (
                format!("greatest({own_file} - 1, 1)"),
                "the square left of ",
            ),
        };
        let square = match (ranks, files, &self.square) {
            (1, 0, Some(pawn)) => format!("{pawn} {} 8", if is_white { '+' } else { '-' }),
            _ => format!("square({file}, {rank})"),
        };
        Self {
            letter: ' ',
            words: format!("{side}{words} {}", self.words),
            file,
            rank,
            square: Some(square),
        }
    }
}

fn men(columns: &[Column]) -> Vec<Spot> {
    let man = |column: &Column| {
        let (name, twin) = (
            &column.name,
            column
                .name
                .trim_start_matches(|letter: char| !letter.is_ascii_digit()),
        );
        let (letter, [file, rank]) = column.coordinates(columns)?;
        let kind = ["king", "queen", "rook", "bishop", "knight", "pawn"]
            ["kqrbnp".find(letter.to_ascii_lowercase())?];
        let words = format!(
            "{}'s {kind} {twin}",
            if letter.is_ascii_uppercase() {
                "White"
            } else {
                "Black"
            }
        );
        let square = matches!(column.role, Role::Square(_)).then(|| name.clone());
        Some(Spot {
            letter,
            words: words.trim_end().to_owned(),
            file,
            rank,
            square,
        })
    };
    columns.iter().filter_map(man).collect()
}

fn between(a: &Spot, b: &Spot) -> Vec<Term> {
    let of_both = |sql: String, what: &str, obscurity| {
        Term::number(
            sql,
            format!("the {what} from {} to {}", a.words, b.words),
            obscurity,
        )
    };
    let either = |kinds| a.is(kinds) || b.is(kinds);
    let [files, ranks] = a.gaps(b);
    let lesser = of_both(
        format!("least({files}, {ranks})"),
        "lesser of the file and rank distances",
        2,
    );
    let off_diagonal = of_both(
        format!("abs({files} - {ranks})"),
        "difference of the file and rank distances",
        2,
    );
    let gaps = [
        of_both(files, "file distance", 1),
        of_both(ranks, "rank distance", 1),
    ];
    let mut terms = [&[a.distance(b, 0)], &gaps[..]].concat();
    terms.extend(either("kn").then(|| a.manhattan(b)));
    terms.extend(either("qb").then_some(off_diagonal));
    if a.is("k") && b.is("k") {
        terms.extend(gaps.iter().chain([&lesser]).map(|gap| gap.parity(2)));
    }
    terms.extend((either("qr") || a.is("k") && b.is("k")).then_some(lesser));
    terms
}

fn around_pawn(pawn: &Spot, men: &[Spot]) -> Vec<Term> {
    let to_go = if pawn.letter == 'P' {
        format!("8 - {}", pawn.rank)
    } else {
        format!("{} - 1", pawn.rank)
    };
    let mut terms = vec![Term::number(
        format!("least({to_go}, 5)"),
        format!("the number of moves that {} needs to promote", pawn.words),
        0,
    )];
    let promotion = pawn.ahead(7, 0);
    terms.extend(
        promotion
            .colour()
            .filter(|_| men.iter().any(|man| man.is("b"))),
    );
    for man in men.iter().filter(|man| !man.is("p")) {
        terms.extend([
            man.distance(&promotion, 0),
            man.distance(&pawn.ahead(1, 0), 1),
        ]);
        if man.is("k") {
            terms.push(man.distance(&pawn.ahead(2, 0), 1));
            for row in [1, 2, 7] {
                let [files, ranks] = man.gaps(&pawn.ahead(row, 0));
                let words = format!(
                    "the distance from {} to {} or one beside it",
                    man.words,
                    pawn.ahead(row, 0).words
                );
                terms.push(Term::number(
                    format!("greatest({files} - 1, {ranks})"),
                    words,
                    2,
                ));
                terms.extend([-1, 1].map(|side| man.distance(&pawn.ahead(row, side), 3)));
            }
        }
    }
    terms
}

/// `size` is the SQL of the board's files and ranks.
fn on_board(man: &Spot, size: &[String; 2], has_pawns: bool) -> Vec<Term> {
    let Spot {
        file, rank, words, ..
    } = man;
    let [files, ranks] = size;
    let from = |sql: String, what: &str, obscurity| {
        Term::number(
            sql,
            format!("the distance from {words} to {what}"),
            obscurity,
        )
    };
    let [side, end] =
        [(file, files), (rank, ranks)].map(|(at, last)| format!("least({at} - 1, {last} - {at})"));
    let mut terms = vec![
        Term {
            nature: Nature::File,
            ..Term::number(file, format!("the file of {words}"), 1)
        },
        Term::number(rank, format!("the rank of {words}"), 0),
        from(side.clone(), "the nearer side of the board", 1),
    ];
    if man.is("k") {
        terms.push(from(format!("least({side}, {end})"), "the nearest edge", 1));
        terms.push(from(
            format!("greatest({side}, {end})"),
            "the nearest corner",
            1,
        ));
    }
    if man.is("k") && !has_pawns {
        terms.extend([
            from(format!("({files} - {file})"), "the last file", 1),
            from(format!("({ranks} - {rank})"), "the last rank", 0),
        ]);
        for (corner_file, across, letter) in [("1", "left", 'a'), (files, "right", 'h')] {
            for (corner_rank, up) in [("1", "lower"), (ranks, "upper")] {
                let (file, rank, words) = (
                    corner_file.to_owned(),
                    corner_rank.to_owned(),
                    format!("the {up} {across} corner"),
                );
                let square = man.square.as_ref().map(|_| format!("sq('{letter}{rank}')"));
                let corner = Spot {
                    letter: ' ',
                    words,
                    file,
                    rank,
                    square,
                };
                terms.extend([man.distance(&corner, 2), man.manhattan(&corner)]);
            }
        }
    }
    terms
}

fn own_terms(columns: &[Column]) -> Vec<Term> {
    let men = men(columns);
    let size = ["files", "ranks"].map(|name| {
        match columns
            .iter()
            .find(|column| column.name == name)
            .map(|column| &column.kind)
        {
            Some(Kind::Int(least, most)) if least == most => least.to_string(),
            Some(_) => name.to_owned(),
            None => "8".to_owned(),
        }
    });
    let mut terms = vec![Term::number("0", "0", 0)];
    for column in columns.iter().filter(|column| !column.nullable) {
        match (column.role, &column.kind) {
            (Role::Turn, _) => terms.push(Term::truth(
                &column.name,
                ["Black", "White"].map(|side| format!("{side} is to move")),
                0,
            )),
            (Role::Setting | Role::Parameter, Kind::Int(least, most)) if least < most => {
                let term = Term::number(&column.name, format!("`{}`", column.name), 0);
                terms.extend([term.clone(), term.parity(2)]);
            }
            _ => {}
        }
    }
    let any = |kinds| men.iter().any(|man| man.is(kinds));
    for (index, man) in men.iter().enumerate() {
        terms.extend(on_board(man, &size, any("p")));
        terms.extend(men[..index].iter().flat_map(|other| between(other, man)));
        terms.extend(man.colour().filter(|_| any("bn")));
        terms.extend(if man.is("p") {
            around_pawn(man, &men)
        } else {
            Vec::new()
        });
    }
    terms
}

/// Why a column cannot be given to a rule, if it cannot.
pub fn objection(column: &Column) -> Option<String> {
    match (column.role, &column.kind) {
        (Role::Answer | Role::Depth, _) => Some(format!(
            "it uses `{}`, which gives the answer away",
            column.name
        )),
        (_, Kind::Int(..) | Kind::Bool) if !column.nullable => None,
        _ => Some(format!(
            "it uses `{}`, which is not always a whole number or a truth",
            column.name
        )),
    }
}

impl Vocabulary {
    /// The terms that follow from the columns. `scope` has those columns, and any features.
    pub fn new(scope: &Scope, columns: &[Column]) -> Result<Self> {
        if columns
            .iter()
            .any(|column| column.nullable && column.coordinates(columns).is_some())
        {
            return Err(endlab_table::Error::bad_input(
                "a search needs the same men in every row",
            ));
        }
        let mut vocabulary = Self {
            terms: Vec::new(),
            scope: scope.clone(),
            columns: columns.to_vec(),
        };
        for term in own_terms(columns) {
            vocabulary.add(term)?;
        }
        Ok(vocabulary)
    }

    /// Adds a feature, or says why it cannot be a term.
    pub fn add_feature(&mut self, name: &Text) -> Result<Option<String>> {
        let (feature, name) = (self.scope.feature(name)?, name.as_str().to_lowercase());
        if let Some(objection) = self.scope.columns_of(&feature).find_map(objection) {
            return Ok(Some(objection));
        }
        let sql = self.scope.inlined(&feature)?;
        let hidden = self.scope.conditions_in(&sql)?;
        let bracketed = |null| {
            if feature.nullable {
                format!("coalesce({sql}, {null})")
            } else {
                format!("({sql})")
            }
        };
        let term = match feature.kind {
            Kind::Int(..) => Term::number(bracketed("0"), format!("`{name}`"), 0),
            Kind::Bool => Term::truth(
                &bracketed("false"),
                ["does not hold", "holds"].map(|holds| format!("`{name}` {holds}")),
                0,
            ),
            _ => {
                return Ok(Some(
                    "it is neither a whole number nor a condition".to_owned(),
                ));
            }
        };
        Ok(if hidden > MAX_CONDITIONS {
            Some(format!("it hides more than {MAX_CONDITIONS} conditions"))
        } else if self
            .terms
            .iter()
            .filter(|checked| checked.term.feature.is_some())
            .count()
            == MAX_FEATURES
        {
            Some(format!("the limit is {MAX_FEATURES} features"))
        } else {
            (!self.add(Term {
                hidden,
                feature: Some(name),
                ..term
            })?)
            .then(|| "it can pass the limit of ±127".to_owned())
        })
    }

    fn add(&mut self, term: Term) -> Result<bool> {
        let expression = self.scope.expression(&Text::new("term", &term.sql))?;
        let Kind::Int(least @ -127.., most @ ..=127) = expression.kind else {
            return Ok(false);
        };
        self.terms.push(Checked {
            term,
            expression,
            range: (least as i16, most as i16),
        });
        Ok(true)
    }

    /// The outcomes that the table has.
    pub(crate) fn outcomes(&self) -> &'static [Outcome] {
        match self
            .columns
            .iter()
            .find(|column| column.name == "outcome")
            .map(|column| &column.kind)
        {
            Some(Kind::Outcome(outcomes)) => outcomes,
            _ => &Outcome::ALL,
        }
    }

    /// The columns that the terms need.
    pub fn inputs(&self) -> Vec<&Column> {
        let is_used = |column: &&Column| {
            self.terms
                .iter()
                .any(|checked| checked.expression.names.contains(&column.name))
        };
        self.columns.iter().filter(is_used).collect()
    }
}

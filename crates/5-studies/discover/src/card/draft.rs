//! A card while it is searched for, and the changes that can be made to it.

use fastrand::Rng;

use super::effort::{Definitions, Effort};
use super::kinds::{Ideas, Kind, Kinds, Value};
use super::rule::{DraftRule, IDEAS_PER_RULE, Literal, Stakes};
use crate::goal::Goal;
use crate::list::class::Class;
use crate::random::{below, one_of, one_time_in, shuffled};
use crate::row_set::RowSet;
use crate::work::{self, Work};

const IDEA_BYTES: usize = size_of::<Ideas>();
/// What a wrong firing may cost while a recogniser's new rule grows. If it cost everything at once,
/// only the narrowest ideas would ever be tried.
const LENIENT_PENALTIES: [Value; 4] = [1, 4, 16, 64];

/// What a rule gains over the rules after it: as it is, and where each idea holds as well.
struct Gains {
    whole: Value,
    by_idea: Vec<Value>,
}

impl Gains {
    fn with(&self, Literal { idea, holds }: Literal) -> Value {
        match holds {
            true => self.by_idea[idea],
            false => self.whole - self.by_idea[idea],
        }
    }
}

#[derive(Clone)]
pub struct Draft<'a> {
    pub kinds: &'a Kinds,
    pub effort: &'a Effort,
    pub goal: &'a Goal,
    pub rules: Vec<DraftRule>,
    pub otherwise: Class,
    /// The draft's value, as of the last [`Draft::improve`].
    pub value: Value,
    pub work: Work,
}

impl<'a> Draft<'a> {
    pub fn new(
        kinds: &'a Kinds,
        effort: &'a Effort,
        goal: &'a Goal,
        rules: Vec<DraftRule>,
    ) -> Self {
        let rows_of = |class: Class| kinds.all.iter().map(move |kind| kind.rows[class.index()]);
        let commonest = Class::commonest(|class| rows_of(class).sum::<Value>());

        let mut draft = Self {
            kinds,
            effort,
            goal,
            rules,
            otherwise: goal.otherwise().unwrap_or(commonest),
            value: 0,
            work: 0,
        };
        draft.appraise(Stakes::strict(goal, kinds.rows));
        draft
    }

    /// Whether the draft never fires wrongly. Always true of a draft that is no recogniser.
    pub fn is_sound(&self) -> bool {
        let fires_wrongly = |kind: &Kind| {
            self.verdict(0, kind) == Class::FIRES && kind.rows[Class::SILENT.index()] > 0
        };
        !self.goal.is_recogniser() || !self.kinds.all.iter().any(fires_wrongly)
    }

    /// Grows a rule or two, in the place of others if there is no room, and improves the result.
    pub fn shake(&mut self, random: &mut Rng) {
        let room = self.goal.most_rules();
        let wanted = room.min(1 + usize::from(one_time_in(random, 3)));
        while self.rules.len() + wanted > room {
            self.rules.remove(below(random, self.rules.len()));
        }

        let penalty = LENIENT_PENALTIES[below(random, LENIENT_PENALTIES.len())];
        let lenient = Stakes::new(self.goal, penalty);
        for _ in 0..wanted {
            self.grow_rule(lenient, random);
        }

        if self.goal.is_recogniser() {
            self.improve(lenient, random);
        }
        self.polish(random);
    }

    /// Improves the draft at the full stakes.
    pub fn polish(&mut self, random: &mut Rng) {
        self.improve(Stakes::strict(self.goal, self.kinds.rows), random);
    }

    /// Adds a rule at a random place. It starts from one idea of a row that is judged wrongly, and
    /// takes the best two others.
    fn grow_rule(&mut self, stakes: Stakes, random: &mut Rng) {
        let Some((kind, class)) = self.draw_error(random) else {
            return;
        };
        let mut rule = DraftRule::giving(class);
        let of_kind = |idea| Literal {
            idea,
            holds: kind.ideas >> idea & 1 == 1,
        };

        let decider = self.rules.iter().position(|rule| rule.matches(kind));
        let place = below(random, decider.unwrap_or(self.rules.len()) + 1);
        let reaching = self.reaching(place);

        let known = self.definitions_without(None);
        let ideas = || 1..self.kinds.holding.len();
        let mut next = one_of(random, &Vec::from_iter(ideas())).map(of_kind);
        for _ in 1..IDEAS_PER_RULE {
            rule = next.map_or(rule, |literal| rule.with(literal));
            let gains = self.gains(rule, &reaching, place, stakes);
            let admitted = ideas().filter(|&idea| self.effort.admits(rule.named, idea));
            let profit = |&it: &Literal| gains.with(it) - rule.with(it).price(self.effort, known);
            next = admitted.map(of_kind).max_by_key(profit);
        }
        self.rules
            .insert(place, next.map_or(rule, |literal| rule.with(literal)));
    }

    /// A kind, and the class of one of its rows that the card gets wrong, each such row being as
    /// likely as any other.
    fn draw_error(&mut self, random: &mut Rng) -> Option<(&'a Kind, Class)> {
        self.work += work::judge_kinds(self.kinds.all.len());
        let mut drawn = None;
        let mut errors = 0;

        for kind in &self.kinds.all {
            let verdict = self.verdict(0, kind);
            for (class, rows) in Class::all().into_iter().zip(kind.rows) {
                if rows > 0 && class != verdict && self.goal.allows_rule_for(class) {
                    errors += rows;
                    if random.i64(0..errors) < rows {
                        drawn = Some((kind, class));
                    }
                }
            }
        }
        drawn
    }

    /// Changes one idea at a time, and drops rules, until nothing pays.
    fn improve(&mut self, stakes: Stakes, random: &mut Rng) {
        let mut has_changed = true;

        while has_changed {
            has_changed = false;
            for place in shuffled(random, 0..self.rules.len()) {
                if place < self.rules.len() {
                    has_changed |= self.improve_rule(place, stakes);
                }
            }
        }
        self.appraise(stakes);
    }

    /// Makes the best change to one rule, and tells whether there was one.
    fn improve_rule(&mut self, place: usize, stakes: Stakes) -> bool {
        let present = self.rules[place];
        let reaching = self.reaching(place);

        let mut stems: Vec<_> = present.literals().map(|it| present.without(it)).collect();
        if stems.len() < IDEAS_PER_RULE {
            stems.push(present);
        }

        // To drop the rule is worth nothing, and the present one wins a tie.
        let mut best = (0, false, None);
        let known = self.definitions_without(Some(place));
        for stem in stems {
            let gains = self.gains(stem, &reaching, place + 1, stakes);
            let mut consider = |rule: DraftRule, gain: Value| {
                if rule.named != 0 && gain >= best.0 {
                    let standing = (gain - rule.price(self.effort, known), rule == present);
                    if standing > (best.0, best.1) {
                        best = (standing.0, standing.1, Some(rule));
                    }
                }
            };

            consider(stem, gains.whole);
            for idea in (1..gains.by_idea.len()).filter(|&it| self.effort.admits(stem.named, it)) {
                for literal in [true, false].map(|holds| Literal { idea, holds }) {
                    consider(stem.with(literal), gains.with(literal));
                }
            }
        }

        let (_, is_present, rule) = best;
        self.rules.splice(place..=place, rule);
        !is_present
    }

    /// The kinds that no rule before a place decides.
    fn reaching(&self, place: usize) -> RowSet {
        let mut reaching = RowSet::all(self.kinds.all.len());
        for &rule in &self.rules[..place] {
            reaching = reaching.without(&self.matching(rule, &reaching));
        }
        reaching
    }

    fn matching(&self, rule: DraftRule, among: &RowSet) -> RowSet {
        let narrow = |kinds: RowSet, Literal { idea, holds }| match holds {
            true => kinds.and(&self.kinds.holding[idea]),
            false => kinds.without(&self.kinds.holding[idea]),
        };
        rule.literals().fold(among.clone(), narrow)
    }

    /// `later` is the place of the first rule that this one would take rows from.
    fn gains(&mut self, rule: DraftRule, reaching: &RowSet, later: usize, stakes: Stakes) -> Gains {
        let ideas = self.kinds.holding.len();
        let matching = self.matching(rule, reaching);
        self.work += work::weigh_ideas(self.kinds.all.len(), matching.count());

        // Summing by each byte of the ideas first takes an eighth of the additions.
        let mut by_byte = vec![[0; 256]; ideas.div_ceil(8).min(IDEA_BYTES)];
        matching.for_each(|index| {
            let kind = &self.kinds.all[index];
            let replaced = self.verdict(later, kind);
            if replaced != rule.class {
                let gain = stakes.value(kind, rule.class) - stakes.value(kind, replaced);
                for (sums, byte) in by_byte.iter_mut().zip(kind.ideas.to_le_bytes()) {
                    sums[usize::from(byte)] += gain;
                }
            }
        });

        let where_it_holds = |idea: usize| -> Value {
            let sums = by_byte[idea / 8].iter().enumerate();
            sums.map(|(byte, sum)| sum * (byte >> (idea % 8) & 1) as Value)
                .sum()
        };
        Gains {
            whole: by_byte[0].iter().sum(),
            by_idea: (0..ideas).map(where_it_holds).collect(),
        }
    }

    /// What the rules from a place on say of a kind.
    pub fn verdict(&self, first: usize, kind: &Kind) -> Class {
        let decider = self.rules[first..].iter().find(|rule| rule.matches(kind));
        decider.map_or(self.otherwise, |rule| rule.class)
    }

    fn appraise(&mut self, stakes: Stakes) {
        self.work += work::judge_kinds(self.kinds.all.len());

        let judged = |kind| stakes.value(kind, self.verdict(0, kind));
        let earned: Value = self.kinds.all.iter().map(judged).sum();
        let known = self.definitions_without(None);
        let of_ideas: Value = self
            .rules
            .iter()
            .map(|rule| rule.price(self.effort, known))
            .sum();
        self.value = earned - of_ideas - self.effort.of_definitions(known);
    }

    /// The definitions that the rules need, but for the one at a place.
    pub fn definitions_without(&self, left_out: Option<usize>) -> Definitions {
        let rules = self.rules.iter().enumerate();
        let others = rules.filter(|&(place, _)| Some(place) != left_out);
        others.fold(0, |all, (_, rule)| all | rule.definitions(self.effort))
    }
}

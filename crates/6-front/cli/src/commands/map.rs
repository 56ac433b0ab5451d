//! `endlab map`.

use std::io::{IsTerminal, stdout};
use std::path::PathBuf;

use clap::Args;
use endlab::{Ink, Lab, MapRequest, Mapped, PictureFile, Result, Selected, Shown, Text};

use crate::flags::{NameFlags, rule_text, texts};
use crate::session::Session;

const EXAMPLES: &str = "\
Examples:
  endlab map \"7k/8/8/8/P7/8/8/7K w\" --man bk                  # the square of the pawn
  endlab map \"4k3/8/8/8/8/8/4P3/4K3 b\" --man wk --output key-squares.png --print
  endlab map \"8/8/8/4k3/8/8/8/R3K3 w\" --man wr --value dtm
  endlab map \"7k/8/8/8/P7/8/8/7K w\" --man bk --rule \"dist(bk, wp) > 4\" --predicts white_wins";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A position, as for `probe`
    #[arg(value_name = "POSITION", required = true, num_args = 1..)]
    position: Vec<String>,

    /// The man to lift: its column, such as bk or wp2, or its square
    #[arg(long)]
    man: String,

    /// Show this expression instead of the outcome
    #[arg(long, value_name = "SQL", allow_hyphen_values = true)]
    value: Option<String>,

    /// Show how this rule fares: SQL, @FILE, or the name of a rule in --file
    #[arg(
        long,
        value_name = "SQL",
        conflicts_with = "value",
        allow_hyphen_values = true
    )]
    rule: Option<String>,

    /// The outcomes that the rule predicts, if it is a condition
    #[arg(
        long,
        value_name = "OUTCOME,...",
        requires = "rule",
        conflicts_with = "value"
    )]
    predicts: Vec<String>,

    #[command(flatten)]
    names: NameFlags,

    /// Draw it in this new .svg or .png file
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Use no colour, for paper
    #[arg(long)]
    print: bool,
}

impl Arguments {
    pub fn run(&self, session: &Session) -> Result<()> {
        let lab = &session.lab;
        let file = self.output.as_deref().map(PictureFile::at).transpose()?;

        // A FEN that is not in quotes comes as several arguments.
        let position = self.position.join(" ");
        let selected = lab.rows_around(&position, &self.names.request()?)?;
        let request = MapRequest {
            position,
            man: Text::new("--man", &self.man),
            shown: self.shown(lab, &selected)?,
        };
        let map = lab.map(&selected.selection, &request)?;

        let (Some(file), Some(path)) = (file, &self.output) else {
            return session.answer(&map, || self.text(&map));
        };
        file.write(map.svg(self.ink_if(true)))?;
        session.answer(&map, || format!("{}, in {}", map.title(), path.display()))
    }

    fn shown(&self, lab: &Lab, selected: &Selected) -> Result<Shown> {
        let Some(given) = &self.rule else {
            let value = self.value.as_ref().map(|sql| Text::new("--value", sql));
            return Ok(value.map_or(Shown::Outcome, Shown::Value));
        };

        let sql = rule_text("--rule", given)?;
        let predicts = texts("--predicts", &self.predicts);
        Ok(Shown::Rule(selected.rule(
            lab,
            "rule".to_owned(),
            sql,
            predicts,
        )))
    }

    fn ink_if(&self, can_show_colour: bool) -> Ink {
        match can_show_colour && !self.print {
            true => Ink::Colour,
            false => Ink::BlackAndWhite,
        }
    }

    fn text(&self, map: &Mapped) -> String {
        let can_show_colour = stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none();
        map.text_in(self.ink_if(can_show_colour))
    }
}

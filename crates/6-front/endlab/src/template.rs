//! A pipeline to start a study from.

use std::io::Write;
use std::path::Path;

use endlab_table::{Error, Result};
use serde::Serialize;

use crate::files::write_new_file;
use crate::lab::Lab;

/// A commented pipeline that runs as it is.
#[derive(Debug, Serialize)]
pub struct Template {
    /// The pipeline's text.
    pub pipeline: String,
}

impl Template {
    /// Writes the pipeline to a file that is not yet there.
    pub fn save(&self, path: &Path) -> Result<()> {
        write_new_file(path, |file| {
            file.write_all(self.pipeline.as_bytes())
                .map_err(Error::io("write", path))
        })
    }
}

impl Lab {
    /// A first pipeline on a table.
    pub fn template(&self, table: &str) -> Result<Template> {
        let table = self.context.catalog.table(table)?;
        let name = table.name();
        let dataset = name.to_lowercase().replace([':', ',', '=', '-'], "_");
        let starter = table.starter();

        let mut columns = String::new();
        for column in table.columns() {
            columns += &format!("#   {:<19} {}\n", column.name, column.meaning);
        }

        let pipeline = include_str!("template.toml")
            .replace("@DATASET@", &dataset)
            .replace("@TABLE@", &name)
            .replace("@COLUMNS@\n", &columns)
            .replace("@DISTANCE@", starter.king_distance)
            .replace("@BREAKDOWN@", starter.breakdown);
        Ok(Template { pipeline })
    }
}

#[cfg(test)]
mod tests {
    use endlab_study::{Pipeline, Study};

    use super::*;

    #[test]
    fn the_template_of_each_game_is_ready_to_run() {
        let lab = Lab::default();

        for table in [
            "KRvKN",
            "plain-kpk",
            "5x6",
            "shared-king:files=2,gap=2,spare=1",
        ] {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("first.toml");
            lab.template(table).unwrap().save(&path).unwrap();

            Study::new(&lab.context, &Pipeline::read(&path).unwrap(), None).unwrap();
        }
    }
}

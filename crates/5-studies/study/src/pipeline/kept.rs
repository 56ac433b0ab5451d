//! The copy of a pipeline that an output folder keeps, with the files of counts that it names.

use super::file::Pipeline;
use super::spec::DatasetSpec;

impl Pipeline {
    /// Where the output folder keeps a file that the pipeline finds at this path from itself.
    pub(crate) fn kept_beside(&self, path: &str) -> String {
        format!("reports/{}/source/{path}", self.name.as_str())
    }

    /// Where the output folder keeps the pipeline. A study may be named after its file.
    pub(crate) fn kept_path(&self) -> String {
        self.kept_beside(&format!("{}.toml", self.name.as_str()))
    }

    /// The pipeline's text, in which each `occurrences` leads to the copy of its file.
    pub(crate) fn kept_text(&self) -> String {
        let mut text = self.source.text.clone();

        // From the end, so that the places before stay as they are.
        for dataset in self.spec.dataset.iter().rev() {
            if let Some((written, kept)) = dataset.occurrences.as_ref().zip(dataset.kept_counts())
                && *written.get_ref() != kept
            {
                text.replace_range(written.span(), &toml::Value::String(kept).to_string());
            }
        }
        text
    }
}

impl DatasetSpec {
    /// The name of the dataset's file of counts, without its folder.
    pub fn counts_name(&self) -> Option<&str> {
        let path = self.occurrences.as_ref()?.get_ref();
        path.rsplit(['/', '\\']).next()
    }

    /// The path from the kept pipeline to the copy of the dataset's counts. A path that does not
    /// lead straight down would leave the output folder, or name a folder of the user's.
    pub fn kept_counts(&self) -> Option<String> {
        let path = self.occurrences.as_ref()?.get_ref();
        let is_plain = |name: &str| !matches!(name, "" | "." | "..") && !name.contains(['\\', ':']);

        if path.split('/').all(is_plain) {
            return Some(path.clone());
        }
        Some(format!(
            "{}.counts/{}",
            self.name.get_ref(),
            self.counts_name()?
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_path_that_leads_elsewhere_is_rewritten() {
        let text = |[a, b, c]: [&str; 3]| {
            let dataset = |name, path| {
                format!(
                    "[[dataset]]\nname = '{name}'\ntable = 'KPvK'\noccurrences = \"{path}\" # é\n"
                )
            };
            [dataset("a", a), dataset("b", b), dataset("c", c)].concat()
        };
        let pipeline = Pipeline::of_text(&text(["/home/me/x.csv", "club/x.csv", "../x.csv"]));

        assert_eq!(
            pipeline.unwrap().kept_text(),
            text(["a.counts/x.csv", "club/x.csv", "c.counts/x.csv"])
        );
    }
}

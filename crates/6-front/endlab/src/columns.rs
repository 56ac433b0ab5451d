//! What expressions on some rows may use.

use endlab_query::{Query, Selection};
use endlab_report::{Document, Sheet, Span};
use endlab_rules::BUILT_IN;
use endlab_table::{Column, Result};
use serde::Serialize;

use crate::answer::Answer;
use crate::lab::Lab;

/// The columns and the functions of a table.
#[derive(Debug, Serialize)]
pub struct Columns {
    /// The table's name.
    pub table: String,
    /// The table's columns.
    pub columns: Vec<ColumnSummary>,
    /// The table's own functions, and then those of every table.
    pub functions: Vec<FunctionSummary>,
}

/// A column, as users know it.
#[derive(Debug, Serialize)]
pub struct ColumnSummary {
    /// The column's name.
    pub name: String,
    /// The column's type in DuckDB.
    #[serde(rename = "type")]
    pub sql_type: &'static str,
    /// Whether a value can be NULL.
    pub nullable: bool,
    /// Whether the column is exported without being asked for.
    #[serde(rename = "default")]
    pub by_default: bool,
    /// What the column says.
    pub meaning: String,
}

/// A function of the rule language.
#[derive(Debug, Serialize)]
pub struct FunctionSummary {
    /// The function's name.
    pub name: &'static str,
    /// How the function is called.
    pub call: String,
    /// What the function gives.
    pub meaning: &'static str,
}

impl Answer for Columns {
    fn document(&self) -> Result<Document> {
        let mut page = Document::default();

        let columns = self.columns.iter().map(|column| {
            let exported = match column.by_default {
                true => "always",
                false => "on request",
            };
            [&column.name, column.sql_type, exported, &column.meaning].map(Span::text)
        });
        let header = ["column", "type", "exported", "meaning"];
        page.sheet(Sheet::of_spans(header, columns));

        let functions = self.functions.iter();
        let functions = functions.map(|it| [&it.call, it.meaning].map(Span::text));
        page.sheet(Sheet::of_spans(["function", "meaning"], functions));
        Ok(page)
    }
}

impl Lab {
    /// Lists the columns and functions of some rows. Nothing is solved.
    pub fn columns(&self, selection: &Selection) -> Result<Columns> {
        let query = Query::new(selection)?;

        let own_functions = query
            .table()
            .functions()
            .iter()
            .map(|function| FunctionSummary {
                name: function.name,
                call: function.signature(),
                meaning: function.meaning,
            });
        let built_in = BUILT_IN.iter().map(|function| FunctionSummary {
            name: function.name(),
            call: function.signature.to_owned(),
            meaning: function.meaning,
        });

        let columns = query.relation().columns().iter();
        let offered = columns.filter(|column| column.role != endlab_table::Role::OwnNumbers);
        Ok(Columns {
            table: selection.name(),
            columns: offered.map(summary_of).collect(),
            functions: own_functions.chain(built_in).collect(),
        })
    }
}

fn summary_of(column: &Column) -> ColumnSummary {
    ColumnSummary {
        name: column.name.clone(),
        sql_type: column.kind.sql_type(),
        nullable: column.nullable,
        by_default: column.by_default,
        meaning: column.meaning.clone(),
    }
}

//! The functions that a table adds to the rule language.

/// A function that a table adds to the rule language. Its one definition serves endlab and DuckDB
/// alike.
///
/// ```
/// use endlab_table::{Function, FunctionBody};
///
/// let gap = Function {
///     name: "gap",
///     parameters: &["_a", "_b"],
///     meaning: "How far apart two numbers are",
///     sql: "abs(_a - _b)",
///     gives_square: false,
///     body: FunctionBody::Sql,
/// };
///
/// assert_eq!(gap.signature(), "gap(a, b)");
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Function {
    /// The function's name.
    pub name: &'static str,
    /// The names of the parameters. Each starts with `_`, so that DuckDB cannot mistake it for a
    /// column.
    pub parameters: &'static [&'static str],
    /// What the function gives, in words.
    pub meaning: &'static str,
    /// The function's definition in SQL.
    pub sql: &'static str,
    /// Whether the function gives a square, which people know by name and not by number.
    pub gives_square: bool,
    /// How endlab computes the function.
    pub body: FunctionBody,
}

impl Function {
    /// How the function is called, for people to read: the parameters have no underscores.
    pub fn signature(&self) -> String {
        let parameters = self.parameters.join(", ").replace('_', "");
        format!("{}({parameters})", self.name)
    }
}

/// How endlab works out a function.
#[derive(Clone, Copy, Debug)]
pub enum FunctionBody {
    /// The function is computed from its SQL, on whole numbers.
    Sql,
    /// The function is computed from one quoted text, while the rule is read. The error says what
    /// to write.
    Constant(fn(&str) -> Result<i64, &'static str>),
}

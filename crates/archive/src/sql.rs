//! A statement and its values.

use sqlx::any::AnyArguments;
use sqlx::{Arguments, AssertSqlSafe};

/// What a column can hold. No column is ever null.
#[derive(Clone, Debug)]
pub enum Value {
    Integer(i64),
    Text(String),
    Bytes(Vec<u8>),
}

/// A statement with a `?` for each value. Its text is made only of constants, so nothing that a
/// user has written can be taken for SQL.
#[derive(Clone, Debug, Default)]
pub struct Sql {
    text: String,
    values: Vec<Value>,
}

impl Sql {
    /// Begins a statement.
    pub fn new(text: &'static str) -> Self {
        Self::default().push(text)
    }

    /// Adds to the text.
    #[must_use]
    pub fn push(mut self, text: &'static str) -> Self {
        self.text += text;
        self
    }

    /// Gives the next `?` its value.
    #[must_use]
    pub fn bind(mut self, value: impl Into<Value>) -> Self {
        self.values.push(value.into());
        self
    }

    /// Adds text with one `?`, if there is a value for it.
    #[must_use]
    pub fn push_if(self, text: &'static str, value: Option<impl Into<Value>>) -> Self {
        value.into_iter().fold(self, |sql, value| sql.push(text).bind(value))
    }

    /// Adds values in brackets, for `IN` or `VALUES`. There must be at least one.
    #[must_use]
    pub fn list(mut self, values: impl IntoIterator<Item = impl Into<Value>>) -> Self {
        let before = self.values.len();
        self.values.extend(values.into_iter().map(Into::into));
        self.text += &format!("({})", vec!["?"; self.values.len() - before].join(", "));
        self
    }

    /// Adds another piece of SQL, with its values.
    #[must_use]
    pub fn append(mut self, other: Self) -> Self {
        self.text += &other.text;
        self.values.extend(other.values);
        self
    }

    /// The text with numbered parameters, which both databases take, and the values.
    pub(crate) fn finish(self) -> sqlx::Result<(AssertSqlSafe<String>, AnyArguments)> {
        let mut pieces = self.text.split('?');
        let first = pieces.next().unwrap_or_default().to_owned();
        let text =
            (1..).zip(pieces).fold(first, |text, (at, piece)| text + &format!("${at}{piece}"));
        let mut arguments = AnyArguments::default();
        for value in self.values {
            let added = match value {
                Value::Integer(number) => arguments.add(number),
                Value::Text(text) => arguments.add(text),
                Value::Bytes(bytes) => arguments.add(bytes),
            };
            added.map_err(sqlx::Error::Encode)?;
        }
        Ok((AssertSqlSafe(text), arguments))
    }
}

macro_rules! values {
    ($($from:ty => $variant:ident),+) => {$(
        impl From<$from> for Value {
            fn from(value: $from) -> Self {
                Self::$variant(value.into())
            }
        }
    )+};
}

values!(i64 => Integer, bool => Integer, &str => Text, &String => Text, String => Text, &[u8] => Bytes, Vec<u8> => Bytes);

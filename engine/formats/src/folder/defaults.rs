//! `[defaults]` in `airline.toml`: the values of columns that a table lacks.

use toml::Value;

use super::codes::plain;

pub(super) enum Fill {
    All(String),
    /// By aircraft type. Any other type is left blank.
    ByType(Vec<(String, String)>),
}

impl Fill {
    pub fn new(table: &str, value: &Value) -> Result<Self, &'static str> {
        let cell = |value: &Value| match value {
            Value::String(text) => Ok(text.trim().to_owned()),
            Value::Integer(number) => Ok(number.to_string()),
            Value::Float(number) => Ok(format!("{number:.6}")),
            Value::Boolean(flag) => Ok(flag.to_string()),
            _ => Err("is not a cell's value; write it as text or a number"),
        };
        let Value::Table(types) = value else { return cell(value).map(Self::All) };
        if table != "aircraft" {
            return Err("can only go by type for aircraft; give one value");
        }
        let mut cells: Vec<(String, String)> = Vec::new();
        for (models, value) in types {
            for model in models.split_whitespace().map(plain) {
                if cells.iter().any(|(earlier, _)| *earlier == model) {
                    return Err("names a type twice; keep one");
                }
                cells.push((model, cell(value)?));
            }
        }
        Ok(Self::ByType(cells))
    }

    pub fn cell(&self, model: impl FnOnce() -> String) -> &str {
        match self {
            Self::All(cell) => cell,
            Self::ByType(cells) => {
                let model = plain(&model());
                cells.iter().find(|(name, _)| *name == model).map_or("", |(_, cell)| cell)
            }
        }
    }
}

//! Just enough of PromQL to take a query apart.

const OPERATORS: [&str; 5] = ["and", "or", "unless", "bool", "offset"];
/// Each is followed by a list of labels.
const GROUPINGS: [&str; 4] = ["by", "without", "on", "ignoring"];

/// Every selector in a query, such as `up{job="x"}`.
pub fn selectors(query: &str) -> Vec<&str> {
    let is_word = |letter: char| letter.is_ascii_alphanumeric() || "_:.".contains(letter);
    let mut found = Vec::new();
    let mut rest = query;
    while let Some(start) = rest.find(|letter| is_word(letter) || letter == '[') {
        rest = &rest[start..];
        let (word, after) = rest.split_at(rest.find(|it| !is_word(it)).unwrap_or(rest.len()));
        let through = |closer| rest.find(closer).unwrap() + 1;
        let length = if word.is_empty() {
            through(']')
        } else if GROUPINGS.contains(&word) {
            through(')')
        } else if after.starts_with('{') {
            found.push(&rest[..through('}')]);
            through('}')
        } else {
            let is_call =
                ["(", "by ", "without "].iter().any(|it| after.trim_start().starts_with(it));
            if !is_call && !OPERATORS.contains(&word) && !word.starts_with(char::is_numeric) {
                found.push(word);
            }
            word.len()
        };
        rest = &rest[length..];
    }
    found
}

#[test]
fn selectors_are_told_from_functions_labels_and_numbers() {
    let query = r#"sum by (job, le) (rate(a{x=~"(y|z)"}[5m])) / max(b) > 0.5 unless on (job) c"#;
    assert_eq!(selectors(query), [r#"a{x=~"(y|z)"}"#, "b", "c"]);
}

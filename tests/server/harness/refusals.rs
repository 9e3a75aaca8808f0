//! Checks on refused calls.

use serde_json::Value;
use tonic::{Code, Status};

pub type Outcome = Result<Value, Status>;

/// Checks that a call was refused with `code`, and with `word` in its message.
#[track_caller]
pub fn assert_refused(outcome: Outcome, code: Code, word: &str) {
    assert_each_refused(code, [(word, Value::Null)], |_| outcome.clone());
}

/// Makes the call for every (word, input) of a table, and reports all the rows that went wrong.
#[track_caller]
pub fn assert_each_refused<'a>(
    code: Code,
    table: impl IntoIterator<Item = (&'a str, Value)>,
    call: impl Fn(Value) -> Outcome,
) {
    let mut faults = String::new();
    for (word, input) in table {
        let happened = match call(input.clone()) {
            Err(status) if status.code() == code && status.message().contains(word) => continue,
            Err(status) => format!("{:?}: {}", status.code(), status.message()),
            Ok(_) => "OK".to_owned(),
        };
        faults +=
            &format!("\n{:.300}\n  should be {code:?} naming {word:?}, but is {happened:.300}", input.to_string());
    }
    assert!(faults.is_empty(), "{faults}");
}

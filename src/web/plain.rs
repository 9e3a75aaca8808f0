//! The service's advice, for a reader who has forms and no API.

/// Whole phrases, so that a user's own names stay as they are.
const PHRASES: [(&str, &str); 12] = [
    ("or null if", "or leave it blank if"),
    ("or write null if", "or leave it blank if"),
    ("or null to remove it", "or leave it blank to remove it"),
    ("set state to INFEASIBLE or ABANDONED", "choose the outcome Failed or Not run"),
    ("set state to INFEASIBLE", "choose the outcome Failed"),
    ("cannot be COMPLETED", "cannot count as measured"),
    ("so it is INFEASIBLE", "so it counts as failed"),
    ("is INFEASIBLE, so", "has failed, so"),
    ("is ABANDONED, so", "was not run, so"),
    ("Amend its state to COMPLETED", "open it and choose the outcome Measured"),
    ("a later Tell", "a later entry"),
    ("Tell a new trial", "add a new result"),
];

pub fn reworded(message: &str) -> String {
    PHRASES.iter().fold(message.into(), |message, (api, plain)| message.replace(api, plain))
}

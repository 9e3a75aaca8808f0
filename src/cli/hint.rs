//! The server words its advice for the API. This says it again for the command line.

/// Words of a refusal, and the hint for them. The first that is found holds.
const HINTS: [(&str, &str); 6] = [
    ("of the existing study", "to change the study, use `asktell update STUDY FILE`"),
    ("ListStudies", "ListStudies is `asktell list`"),
    ("GetStudy", "GetStudy is `asktell show STUDY`"),
    ("UpdateStudy", "UpdateStudy is `asktell update STUDY`"),
    ("ListTrials", "ListTrials is `asktell trials STUDY`"),
    ("Amend", "Amend is `asktell amend STUDY TRIAL`"),
];

pub fn hint(refusal: &str) -> Option<&'static str> {
    // What stands in quotes is the user's.
    let says = |words: &str| refusal.split('"').step_by(2).any(|own| own.contains(words));
    HINTS.iter().find(|(words, _)| says(words)).map(|(_, hint)| *hint)
}

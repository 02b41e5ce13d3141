//! What the rules make of a question, against SQL on the files' own tables.

use skymarshal_questions::AnswerStatus;
use skymarshal_shared::models::Models;

use super::{ask, sample_room, select};

/// A question on one line, and on the next either its SQL or a word that the question back must hold.
const QUESTIONS: &str = include_str!("reading.txt");

#[tokio::test]
async fn each_question_gets_its_rows_or_the_right_question_back() {
    let (cases, mut faults) = (sample_room(Models::default()).await, Vec::new());
    let lines = Vec::from_iter(QUESTIONS.lines().filter(|line| !line.is_empty() && !line.starts_with('#')));
    for pair in lines.chunks(2) {
        let (content, expected) = (ask(&cases, pair[0]).await.content, pair[1].trim());
        let is_right = match expected.starts_with("SELECT") {
            true => {
                let rows = select(&cases, expected).await.content.table();
                assert!(!rows.rows.is_empty(), "{expected}");
                content.table().hold(&rows, false)
            }
            false => content.status == AnswerStatus::NeedsClarification && content.answer.contains(expected),
        };
        faults.extend((!is_right).then(|| format!("{} -> {} {}", pair[0], content.answer, content.how)));
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

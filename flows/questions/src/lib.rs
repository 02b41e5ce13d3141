//! Questions and their sessions. Everything here expires.
//!
//! It keeps and moves questions. What one means is for `engine/questions`, and nothing but the functions knows of it.
//!
//! | `pk` | `sk` | Holds |
//! | --- | --- | --- |
//! | `question#ID` | `asked`, `opened`, `choice#N`, `answer`, tasks, audit | What the caller and the coordinator wrote |
//! | `analysis#ID` | `step#N` | What each agent found, which is all that an agent may write |
//! | `session#USER` | session, newest first | The turns of one user's sessions, under a digest of their name |

mod answer;
mod asked;
mod asking;
pub mod coordinator;
mod decisions;
mod inquiry;
mod records;
mod sessions;
mod turn;

pub use self::answer::{Answer, AnswerStatus};
pub use self::asked::{Ask, DEFAULT_ROWS, DEFAULT_SECONDS};
pub use self::asking::Questions;
pub use self::inquiry::QuestionStore;
pub use self::records::Records;
pub use self::sessions::Session;
pub use self::turn::{Reply, Request, Turn, take_turn};

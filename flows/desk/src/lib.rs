//! The passenger desk's tickets, their queue and their outbox.
//!
//! It keeps and moves tickets. What a message means and what may be said is for `engine/desk`, and it knows no question.
//!
//! | `pk` | `sk` | Holds |
//! | --- | --- | --- |
//! | `ticket#ID` | `ticket` | Where it stands |
//! | `ticket#ID` | `turn#N`, `conclusion#N` | What came in, and what became of it |
//! | `ticket#ID` | `task#…`, `audit#…` | Its tasks and its trail |
//! | `desk-coordinator#ID` | `step#…` | What the coordinator knew at each step |
//! | `desk-AGENT#ID` | `brief#…`, `report#…` | All that one agent may read and write of a ticket |
//! | `desk#all`, `desk#running`, `desk#queue` | one for each ticket | Copies, for lists |
//! | `desk#outbox` | by time | Replies that have passed and have yet to be sent |
//! | `desk#recoveries` | one for each case | The bookings that are still to be told of an approved plan |

pub mod agent;
mod conclusion;
pub mod coordinator;
mod decision;
mod erasure;
mod intake;
mod line;
mod notices;
mod outbox;
mod records;
mod ticket;
mod turn;
mod view;

pub use self::decision::{Cancellation, Grant, Rejection};
pub use self::erasure::sweep_cases;
pub use self::intake::{Accepted, Message, Tickets};
pub use self::outbox::Letter;
pub use self::ticket::{TicketStore, TicketSummary};
pub use self::view::{TicketStatus, TicketView};

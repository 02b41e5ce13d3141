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
//! | `ticket#ID` | `shown#USER` | The draft that a person last read, once there have been several |
//! | `ticket#ID` | `joined` | For a message that went on with another ticket, in place of its own: that one |
//! | `desk#actions` | by time | Rebookings, payments and care that have yet to be passed on |
//! | `desk#paid` | a digest of the booking | The payments, care and seats that its journeys were granted, and when |
//! | `desk#latest`, `desk#told` | a digest of the booking | Its last ticket, and the flights that it was told of |
//! | `desk#staff` | a digest of the user | Until when they take tickets |
//! | `desk#recoveries` | one for each case | The bookings that are still to be told of an approved plan |

pub mod agent;
mod booked;
mod conclusion;
pub mod coordinator;
mod decision;
mod erasure;
mod intake;
mod line;
mod notices;
mod orders;
mod outbox;
mod rebooking;
mod records;
mod seats;
mod staff;
mod ticket;
mod told;
mod turn;
mod updates;
mod view;

pub use self::booked::Booked;
pub use self::decision::{Cancellation, Grant, Rejection};
pub use self::erasure::sweep_cases;
pub use self::intake::{Accepted, Message, Tickets};
pub use self::orders::Order;
pub use self::outbox::Letter;
pub use self::rebooking::Rebooking;
pub use self::staff::{Availability, Member};
pub use self::ticket::{TicketStore, TicketSummary};
pub use self::view::{TicketStatus, TicketView};

//! Games at a person's pace. The line mode and the full screen both drive one [`Session`].

mod seat;
mod session;
mod task;

pub use seat::Seat;
pub use session::{Event, NotYourMove, Score, Session};
pub use task::Task;

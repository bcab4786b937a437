//! Everything that depends on the operating system. Linux gets all of it; other Unix systems get
//! the fallbacks in `portable`.

#![allow(unsafe_code)]

mod child;
mod inside;
mod shared_page;

#[cfg(target_os = "linux")]
mod confine;
#[cfg(target_os = "linux")]
#[path = "linux.rs"]
mod system;
#[cfg(not(target_os = "linux"))]
#[path = "portable.rs"]
mod system;

pub(super) use child::{Child, Usage, describe_death, set_nonblocking, wait_for};
pub(super) use inside::{claim_channel, claim_page, flush_c_stdout, restrict};
pub(super) use shared_page::SharedPage;
pub(super) use system::{PrivateLibrary, die_with};
pub use system::{confinement_gap, own_executable};

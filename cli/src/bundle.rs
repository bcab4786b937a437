//! What the build script put inside this binary.

include!(concat!(env!("OUT_DIR"), "/bundle.rs"));

pub static ROSTER: &str = include_str!("../strategies.toml");

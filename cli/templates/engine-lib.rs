//! The board and the plugin interface of `tt`, copied here by `tt new`. There is no need to edit it.
//! Start reading at [`game::Board`] and [`strategy::Strategy`].

pub mod game;
pub mod prelude;
pub mod strategy;

//! Teaching as data: a reference generated from the tables, guided lessons, and diagrams.

mod diagram;
mod lessons;
mod reference;

pub use diagram::diagram;
pub use lessons::{LaunchStage, Lesson, Step, launch_diagram, lessons};
pub use reference::{
    Article, Block, Cell, Kind, Live, Piece, Term, TermMarker, entry, reference, search,
};

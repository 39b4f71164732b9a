//! Many kernels as a table, and two such tables compared.
//!
//! Make a [`Row`] of each kernel. [`Sort`], [`Filter`] and [`group`] then answer with places in your
//! slice of rows, and [`COLUMNS`] give the cells. The same goes for the lines of a [`Comparison`].
//!
//! ```
//! use kdscope_core::library::{Column, Filter, Names, Row, Sort, Summary};
//!
//! # let file = &[0; 64];
//! let mut names = Names::default();
//! let rows: Vec<Row> = (kdscope_core::binary::read(file).descriptors())
//!     .map(|kernel| names.row("libfoo.so".into(), kernel, Summary::of(kernel)))
//!     .collect();
//!
//! let order = Sort::by(Column::named("vgpr_spills")?).order(&rows);
//! for place in Filter::parse("vgpr_spills>0 occupancy<=2")?.select(&rows, &order).places {
//!     println!("{}", rows[place].name.shown());
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod advice;
mod baseline;
mod changes;
mod column;
mod filter;
mod group;
mod label;
mod name;
mod overview;
mod row;
mod sort;
mod summary;

pub use crate::numbers::grouped;
pub use baseline::{BaselineError, read_baseline};
pub use changes::{
    Build, CommonChange, Comparison, Gate, Headline, KernelChange, Matching, OneSided, Shift,
    Trend, Verdict,
};
pub use column::{COLUMNS, Column, UnknownColumn, Value};
pub use filter::{Filter, FilterError, Selection};
pub use group::{Group, group};
pub use label::{Label, Labels};
pub use name::{Name, Names};
pub use overview::{Bar, Count, Overview};
pub use row::{Line, Row, RowTarget};
pub use sort::Sort;
pub use summary::{Findings, Stage, Summary};

//! Many kernels as a table, and two such tables compared.
//!
//! Make a [`Row`] of each kernel. [`Sort`], [`Filter`] and [`group`] then answer with places in your
//! slice of rows, and [`COLUMNS`] give the cells. The same goes for the lines of a [`Comparison`].
#![no_std]

extern crate alloc;

mod advice;
mod baseline;
mod changes;
mod column;
mod filter;
mod group;
mod name;
mod row;
mod sort;
mod summary;

pub use advice::FEW_REGISTERS;
pub use baseline::{Baseline, BaselineError, read_baseline};
pub use changes::{
    Cause, CommonChange, Comparison, Doubt, Gate, Headline, Incomparable, KernelChange, Loss, Lost,
    Matching, OneSided, Shift, Side, Trend, Verdict,
};
pub use column::{COLUMNS, Column, UnknownColumn, Value};
pub use filter::{Filter, FilterError, Selection};
pub use group::{Group, group};
pub use kdscope_model::numbers::grouped;
pub use name::{Name, Names};
pub use row::{Line, Row, RowTarget};
pub use sort::Sort;
pub use summary::{Findings, Stage, Summary};

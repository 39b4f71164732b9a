//! Permalinks.

mod damage;
mod frozen;
mod round_trip;

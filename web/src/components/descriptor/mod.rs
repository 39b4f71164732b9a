//! One descriptor: the middle and right columns, or an embed.

mod aside_menu;
mod compare;
mod counts;
mod embed;
mod embedded_part;
mod findings;
mod guesses;
mod heading;
mod page;
mod status;
mod suspects;
mod target_menus;
mod tiles;
mod verdicts;

pub use embed::EmbedPage;
pub use page::DescriptorPage;

//! The command line.

mod values;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use clap::{Args, Parser, Subcommand, ValueEnum};
use kdscope_library::{COLUMNS, Column, Sort};
use kdscope_model::analysis::rules;
use kdscope_model::descriptor::Launch;
use kdscope_model::layout::Layout;
use kdscope_model::target::Target;
use kdscope_report::TableFormat;
use kdscope_text::{ByteOrder, RuntimeLog};

pub use self::values::gate_column;

/// List, decode, check, compare and patch AMDGPU kernel descriptors.
///
/// INPUT is a binary or text file, - for standard input, a kdscope link, or file://PATH#offset=N&size=N. `list`, `check`, `diff` and `open` also take folders.
#[derive(Parser)]
#[command(
    name = "kdscope",
    version,
    after_help = "Exit status: 0 all is well, 1 an error finding or a difference, 2 input that could not all be read or checked, or a wrong call."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub selection: Selection,
}

#[derive(Subcommand)]
pub enum Command {
    /// Print a row for each descriptor
    List(List),
    /// Print every field, the resources and the findings
    Show(Show),
    /// Print the findings; exit 1 if any is an error
    Check(Check),
    /// Print what differs between two descriptors or two builds, and what got worse; exit 1 if anything differs
    Diff(Diff),
    /// Write a copy with these field values
    Set(Set),
    /// Print the permalink of one descriptor
    Link(Link),
    /// Show the page on these files, and say what moves when they are rebuilt
    Open(Open),
    /// Print a script that completes commands and options in a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
#[command(after_help = column_help())]
pub struct List {
    /// Binary or text files, wheels, folders, - for standard input, or links
    #[arg(required = true, value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// Print one JSON object a line
    #[arg(long, conflicts_with = "format")]
    pub json: bool,
    /// Print these columns, or all; with --json, add them as keys
    #[arg(long, value_name = "ID,...", value_parser = values::columns)]
    pub columns: Option<Columns>,
    /// Print only the kernels that have these words and meet these conditions: 'attn vgpr_spills>0 occupancy<=2'
    #[arg(long = "where", value_name = "FILTER", allow_hyphen_values = true)]
    pub conditions: Vec<String>,
    /// Sort by a column, the worst first; ID:asc or ID:desc says which way
    #[arg(long, value_name = "ID")]
    pub sort: Option<Sort>,
    /// How to write the table
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

#[derive(Clone)]
pub enum Columns {
    All,
    These(Vec<&'static Column>),
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Csv,
    #[value(alias = "md")]
    Markdown,
}

impl Format {
    pub fn table(self) -> Option<TableFormat> {
        match self {
            Self::Text => None,
            Self::Csv => Some(TableFormat::Csv),
            Self::Markdown => Some(TableFormat::Markdown),
        }
    }
}

#[derive(Args)]
pub struct Report {
    /// A binary or text file, - for standard input, or a link
    pub input: PathBuf,
    /// Print one JSON object a line
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Show {
    #[command(flatten)]
    pub report: Report,
    /// Print assembler directives instead
    #[arg(long, conflicts_with_all = ["json", "hex"])]
    pub asm: bool,
    /// Print the bytes instead
    #[arg(long, conflicts_with = "json")]
    pub hex: bool,
    /// Print a bug report in Markdown instead
    #[arg(long = "report", conflicts_with_all = ["json", "asm", "hex"])]
    pub bug_report: bool,
    /// Print the instructions instead, with loops, live registers and source lines
    #[arg(long, conflicts_with_all = ["asm", "hex", "bug_report", "no_code"])]
    pub code: bool,
    /// Find the instruction at this address of the code object, and the accesses that may be under way there
    #[arg(long, value_name = "ADDRESS", value_parser = values::address, conflicts_with_all = ["asm", "hex", "no_code"])]
    pub pc: Option<u64>,
    #[command(flatten)]
    pub site: Site,
}

#[derive(Args)]
pub struct Check {
    /// Binary or text files, wheels, folders, - for standard input, or links
    #[arg(required = true, value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// Print one JSON object a line
    #[arg(long)]
    pub json: bool,
    /// Accept this rule's findings: they are counted, and do not fail the check
    #[arg(long, value_name = "RULE", value_delimiter = ',', hide_possible_values = true,
        value_parser = PossibleValuesParser::new(rules().iter().map(|rule| rule.id)))]
    pub allow: Vec<String>,
    /// Exit 1 for warnings too
    #[arg(long)]
    pub strict: bool,
}

#[derive(Args)]
pub struct Diff {
    /// The input before; it may be a folder, or the output of `list --json --columns all`
    pub a: PathBuf,
    /// The input after
    pub b: PathBuf,
    /// Select this kernel in B, where --kernel would
    #[arg(long, value_name = "NAME")]
    pub kernel_b: Option<String>,
    /// Select this target in B, where --target would, and match the two
    #[arg(long, value_name = "ID")]
    pub target_b: Option<Target>,
    /// Exit 1 only if one of these columns got worse in a kernel: vgpr_spills,scratch_bytes,occupancy
    #[arg(long, value_name = "ID,...", value_delimiter = ',', value_parser = gate_column)]
    pub fail_on: Vec<&'static Column>,
    /// Compare only the kernels that meet these conditions: 'attn worse=scratch cause=more-spills'
    #[arg(long = "where", value_name = "FILTER", allow_hyphen_values = true)]
    pub conditions: Vec<String>,
    /// Print the instructions of each kernel that changed, side by side
    #[arg(long, conflicts_with_all = ["json", "format", "bug_report"])]
    pub code: bool,
    /// Print one JSON object for each kernel that is not the same
    #[arg(long, conflicts_with = "format")]
    pub json: bool,
    /// Markdown suits a comment on a pull request; CSV has every kernel and column
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// Print a bug report in Markdown instead
    #[arg(long = "report", conflicts_with_all = ["json", "format"])]
    pub bug_report: bool,
    #[command(flatten)]
    pub site: Site,
}

#[derive(Args)]
pub struct Set {
    /// A binary or text file, - for standard input, or a link
    pub input: PathBuf,
    /// Where to write the copy; - for standard output
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    #[command(flatten)]
    pub edits: Edits,
}

/// What `set` changes, and what it writes.
#[derive(Args, Default)]
pub struct Edits {
    /// A field's id and its raw value, or a count with its unit: kernarg_size=64, "vgprs=40 VGPRs"
    #[arg(value_name = "FIELD=VALUE", required_unless_present_any = ["code_object", "raw", "sync_metadata"])]
    pub assignments: Vec<String>,
    /// Edit every selected descriptor, not just one; a damaged file is refused
    #[arg(long, conflicts_with = "raw")]
    pub all: bool,
    /// Write only the code object
    #[arg(long, conflicts_with = "raw")]
    pub code_object: bool,
    /// Write only the descriptor's bytes
    #[arg(long)]
    pub raw: bool,
    /// Leave the metadata as it is; HIP then ignores a new LDS, scratch or kernarg size
    #[arg(long, conflicts_with = "sync_metadata")]
    pub descriptor_only: bool,
    /// Give the metadata all of the descriptor's LDS, scratch, kernarg and wave sizes, not only those that you set
    #[arg(long, conflicts_with = "raw")]
    pub sync_metadata: bool,
}

#[derive(Args)]
pub struct Link {
    /// A binary or text file, - for standard input, or a link
    pub input: PathBuf,
    #[command(flatten)]
    pub site: Site,
}

#[derive(Args)]
pub struct Open {
    /// Files, wheels or folders
    #[arg(required = true, value_name = "FILE")]
    pub inputs: Vec<PathBuf>,
    /// The port on 127.0.0.1; 0 takes a free one
    #[arg(long, default_value_t = 0)]
    pub port: u16,
    /// Only print the address
    #[arg(long)]
    pub no_browser: bool,
    /// Serve the site that `make site` built in this folder
    #[arg(long, env = "KDSCOPE_PAGE", value_name = "FOLDER")]
    pub page: Option<PathBuf>,
}

#[derive(Args)]
pub struct Site {
    /// Where the page is served, for links
    #[arg(
        long,
        env = "KDSCOPE_URL",
        default_value = option_env!("KDSCOPE_URL").filter(|url| !url.is_empty()).unwrap_or("http://127.0.0.1:8080/"),
        value_name = "URL"
    )]
    pub base_url: String,
}

/// Which descriptors of the input are meant, and how to read them.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Reading the input")]
pub struct Selection {
    /// Select by name, mangled or not: an exact match wins, else a substring
    #[arg(long, global = true, value_name = "NAME")]
    pub kernel: Option<String>,
    /// Select within a binary, or supply the target of other input: gfx90a:xnack-, Navi31, MI300X
    #[arg(long, global = true, value_name = "ID")]
    pub target: Option<Target>,
    /// Select the Nth of the descriptors that the other options leave, from 1
    #[arg(long, global = true, value_name = "N", value_parser = values::nth)]
    pub nth: Option<NonZeroUsize>,
    /// Read text or raw bytes as this layout; select it within a binary
    #[arg(long, global = true, value_parser = values::layout())]
    pub layout: Option<Layout>,
    /// Read a dump's groups of digits as bytes in memory order, or as little-endian values
    #[arg(long, global = true, value_parser = values::byte_order(), value_name = "ORDER")]
    pub byte_order: Option<ByteOrder>,
    /// Read a register's value that has no 0x as decimal or as hex
    #[arg(long, global = true, value_parser = values::radix())]
    pub radix: Option<u32>,
    /// Build a descriptor from each entry that has only counts; all else in it is the assembler's default
    #[arg(long, global = true)]
    pub from_counts: bool,
    /// The register that a bare number is: compute_pgm_rsrc1
    #[arg(long, global = true, value_name = "NAME")]
    pub register: Option<String>,
    /// The wave size of a shader, or of counts, that do not give it
    #[arg(long, global = true, value_name = "LANES", value_parser = values::wave_size())]
    pub wave_size: Option<u32>,
    /// Judge by a launch with this many work-items in a work-group: 256 or 16x16
    #[arg(long, global = true, value_name = "N", value_parser = Launch::parse_workgroup_size)]
    pub workgroup_size: Option<u32>,
    /// Judge by a launch that adds this much LDS to the fixed size: 4096 or "4 KiB"
    #[arg(long, global = true, value_name = "BYTES", value_parser = Launch::parse_dynamic_lds)]
    pub dynamic_lds: Option<u32>,
    /// Judge by the launch and explain the crash in this log, and select its kernel unless --kernel is given
    #[arg(long, global = true, value_name = "FILE", value_parser = values::log())]
    pub log: Option<RuntimeLog>,
    /// Do not read the machine code: take the metadata at its word, and bound the occupancy where the launch may give LDS
    #[arg(long, global = true)]
    pub no_code: bool,
}

/// A group of options by itself, for a caller that has no command line. The error is one line.
pub fn parse_options<T: Args>(options: &[String]) -> anyhow::Result<T> {
    let command = T::augment_args(clap::Command::new("kdscope").no_binary_name(true));
    let parsed = (command.try_get_matches_from(options)).and_then(|it| T::from_arg_matches(&it));
    parsed.map_err(|error| {
        let text = error.to_string();
        let cause = text.lines().take_while(|line| !line.is_empty());
        let cause = Vec::from_iter(cause.map(str::trim)).join(" ");
        anyhow::anyhow!("{}", cause.trim_start_matches("error: "))
    })
}

fn column_help() -> String {
    let lines = COLUMNS
        .iter()
        .map(|it| format!("\n  {:14} {}", it.id, it.about));
    format!("Columns:{}", String::from_iter(lines))
}

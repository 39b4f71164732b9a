//! The console blocks of `docs/guide.md`, run as they are printed.
//!
//! A command exits with 0, unless `$ echo $?` follows it. The lines below it are all that it prints, on both streams,
//! but a line `...` stands for any lines, and ` ...` for the rest of one.

use std::env;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

const GUIDE: &str = include_str!("../../../docs/guide.md");

struct Step<'a> {
    command: &'a str,
    quoted: Vec<&'a str>,
    status: i32,
}

fn steps(guide: &str) -> Vec<Step<'_>> {
    let mut steps: Vec<Step> = Vec::new();
    for block in guide.split("```console\n").skip(1) {
        let mut lines = block.lines().take_while(|line| *line != "```");
        while let Some(line) = lines.next() {
            match line.strip_prefix("$ ") {
                Some("echo $?") => {
                    steps.last_mut().unwrap().status = lines.next().unwrap().parse().unwrap();
                }
                Some(command) => steps.push(Step {
                    command,
                    quoted: Vec::new(),
                    status: 0,
                }),
                None => steps.last_mut().unwrap().quoted.push(line),
            }
        }
    }
    steps
}

fn is_excerpt(quoted: &[&str], printed: &[&str]) -> bool {
    match (quoted, printed) {
        ([], _) => printed.is_empty(),
        (["...", rest @ ..], _) => (0..=printed.len()).any(|at| is_excerpt(rest, &printed[at..])),
        (_, []) => false,
        ([quote, rest @ ..], [line, later @ ..]) => {
            let start = quote.strip_suffix(" ...");
            start.map_or(line == quote, |start| line.starts_with(start)) && is_excerpt(rest, later)
        }
    }
}

#[test]
fn each_command_prints_what_the_guide_quotes() {
    // The commands write files, so they run in a stand-in for the clone.
    let clone = tempfile::tempdir().unwrap();
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    for folder in ["core", "static", "web"] {
        symlink(root.join(folder), clone.path().join(folder)).unwrap();
    }
    let programs = Path::new(env!("CARGO_BIN_EXE_kdscope")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), env::var("PATH").unwrap());

    let steps = steps(GUIDE);
    assert_eq!(steps.len(), commands_in(GUIDE));
    for step in steps {
        let output = Command::new("sh")
            .args(["-c", &format!("exec 2>&1; {}", step.command)])
            .current_dir(&clone)
            .env("PATH", &path)
            .env_remove("KDSCOPE_URL")
            .output()
            .unwrap();
        let printed = String::from_utf8(output.stdout).unwrap();
        let session = format!("$ {}\n{printed}", step.command);
        assert_eq!(output.status.code(), Some(step.status), "{session}");
        assert!(
            is_excerpt(&step.quoted, &printed.lines().collect::<Vec<_>>()),
            "{session}\nbut docs/guide.md quotes\n{}",
            step.quoted.join("\n")
        );
    }
}

/// Counted in the whole text, so that a block with another label is not skipped in silence.
fn commands_in(guide: &str) -> usize {
    let is_command = |line: &&str| line.starts_with("$ ") && *line != "$ echo $?";
    guide.lines().filter(is_command).count()
}

#[test]
fn an_excerpt_leaves_out_only_what_it_marks() {
    let printed = ["one", "two words", "three"];
    assert!(is_excerpt(&["one", "two ...", "three"], &printed));
    assert!(is_excerpt(&["...", "two words", "..."], &printed));
    assert!(!is_excerpt(&["one", "three"], &printed));
    assert!(!is_excerpt(&["one", "two words"], &printed));
    assert!(!is_excerpt(&["...", "two", "..."], &printed));
    assert!(!is_excerpt(
        &["...", "three", "...", "one", "..."],
        &printed
    ));
}

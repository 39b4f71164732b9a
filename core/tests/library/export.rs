use kdscope_report::{Table, TableFormat};

use super::*;

fn export(format: TableFormat, ids: &[&str], lines: &[impl Line]) -> String {
    let columns = Vec::from_iter(ids.iter().map(|id| column(id)));
    let table = Table::new(format, &columns);
    let rows = lines.iter().map(|line| table.line(line));
    table.heading(lines[0].change().is_some()) + &String::from_iter(rows)
}

fn hostile() -> Vec<Row> {
    let names = ["=cmd()", " @x", "a|b", "a\\|b", "x,\"y\"\n", "`[a](b)"];
    rows(names.map(|name| kernel(name, "gfx90a")))
}

#[test]
fn csv_has_ids_and_bare_numbers() {
    let ids = ["demangled", "scratch", "sgpr_spills", "limiter"];
    assert_eq!(
        export(TableFormat::Csv, &ids, &library()[..2]),
        "demangled,scratch_bytes,sgpr_spills,limiter\n\"void gemm<float, 128>(float*)\",16,,vgprs\nfill,0,,\n"
    );
}

#[test]
fn a_name_stays_text_in_csv() {
    assert_eq!(
        export(TableFormat::Csv, &["name"], &hostile()),
        "name\n'=cmd()\n' @x\na|b\na\\|b\n\"x,\"\"y\"\"\\n\"\n`[a](b)\n"
    );
}

#[test]
fn a_name_stays_text_in_markdown() {
    let expected = r#"| Symbol | VGPRs |
| --- | --: |
| `=cmd()` | 8 |
| ` @x` | 8 |
| `a\|b` | 8 |
| `a\u{5c}\|b` | 8 |
| `x,"y"\n` | 8 |
| `` `[a](b) `` | 8 |
"#;
    assert_eq!(
        export(TableFormat::Markdown, &["name", "vgprs"], &hostile()),
        expected
    );
}

#[test]
fn changes_come_with_both_sides() {
    let mut changes = changes::each_verdict().changes;
    changes.retain(|it| ["loses", "new"].contains(&it.row().name.symbol()));
    assert_eq!(
        export(TableFormat::Csv, &["name", "vgprs"], &changes),
        "verdict,name,vgprs_before,vgprs_after,why\nworse,loses,64,80,fewer waves: past 72 VGPRs\nadded,new,,8,only in the newer build\n"
    );
    let markdown = export(TableFormat::Markdown, &["name", "vgprs"], &changes);
    assert!(markdown.contains("\n| worse | `loses` | 64 → 80 | fewer waves: past 72 VGPRs |\n"));
}

//! What a scan asks of its caller.

use kdscope_binary::{CodeObject, Detail, Item, Scan, Step};

use crate::{CONTAINERS, bundle, with};

#[derive(Default)]
struct Cost {
    rounds: usize,
    requests: usize,
    bytes: u64,
}

/// Scans a file that is zeros apart from these parts.
fn scan_sparse(mut scan: Scan, parts: &[(u64, &[u8])]) -> (Vec<CodeObject>, Cost) {
    let (mut objects, mut cost) = (Vec::new(), Cost::default());
    loop {
        match scan.step() {
            Step::Found(Item::Object(object)) => objects.push(object),
            Step::Found(Item::Notice(notice)) => panic!("{notice}"),
            Step::Done => return (objects, cost),
            Step::Read(ranges) => {
                cost.rounds += 1;
                for range in ranges {
                    cost.requests += 1;
                    cost.bytes += range.end - range.start;
                    let mut bytes = vec![0; (range.end - range.start) as usize];
                    for &(start, part) in parts {
                        let (from, to) = (
                            start.max(range.start),
                            range.end.min(start + part.len() as u64),
                        );
                        if from < to {
                            let part = &part[(from - start) as usize..(to - start) as usize];
                            bytes[(from - range.start) as usize..][..part.len()]
                                .copy_from_slice(part);
                        }
                    }
                    scan.supply(range.start, bytes);
                }
            }
        }
    }
}

fn read_in_one_piece(file: &[u8]) -> Vec<CodeObject> {
    let items = Scan::new(file.len() as u64, Detail::Full).over(file);
    let objects = items.filter_map(|item| match item {
        Item::Object(object) => Some(object),
        Item::Notice(_) => None,
    });
    objects.collect()
}

#[test]
fn results_do_not_depend_on_how_the_file_is_read() {
    for file in CONTAINERS {
        let size = file.len() as u64;
        let expected = read_in_one_piece(file);
        assert_eq!(
            scan_sparse(
                Scan::new(size, Detail::Full).with_request_cost(1 << 20),
                &[(0, file)]
            )
            .0,
            expected
        );
        let listed = scan_sparse(Scan::new(size, Detail::Names), &[(0, file)]).0;
        let locations: Vec<_> = listed.into_iter().map(|object| object.location).collect();
        for (location, expected) in locations.chunks(1).zip(&expected) {
            assert_eq!(
                &scan_sparse(Scan::revisit(size, Detail::Full, location), &[(0, file)]).0[0],
                expected
            );
        }
        let revisited = scan_sparse(Scan::revisit(size, Detail::Full, &locations), &[(0, file)]).0;
        assert_eq!(revisited, expected);
    }
}

#[test]
fn reads_may_arrive_in_any_order_and_none_is_named_twice() {
    let mut random = fastrand::Rng::with_seed(3);
    // The padding keeps the entries too far apart to share a read.
    let padded: Vec<_> = (CONTAINERS.iter())
        .map(|file| [file, &[0; 100 << 10][..]].concat())
        .collect();
    let entries: Vec<_> = padded.iter().map(|file| ("amdgcn", &file[..])).collect();
    let file = bundle(&entries);
    let expected = read_in_one_piece(&file);
    assert!(expected.len() >= CONTAINERS.len());
    for _ in 0..20 {
        let mut scan = Scan::new(file.len() as u64, Detail::Full).with_request_cost(16 << 10);
        let (mut objects, mut under_way, mut most) = (Vec::new(), Vec::new(), 0);
        loop {
            match scan.step() {
                Step::Found(Item::Object(object)) => objects.push(object),
                Step::Found(Item::Notice(_)) => {}
                Step::Done => break,
                Step::Read(ranges) => {
                    assert!(ranges.iter().all(|range| !under_way.contains(range)));
                    under_way.extend(ranges);
                    most = most.max(under_way.len());
                    let range = under_way.swap_remove(random.usize(..under_way.len()));
                    scan.supply(
                        range.start,
                        file[range.start as usize..range.end as usize].to_vec(),
                    );
                }
            }
        }
        assert!(most > 10);
        assert_eq!(objects, expected);
    }
}

#[test]
fn an_entry_beyond_4_gib_is_reached_without_reading_what_lies_between() {
    let (object, far) = (fixture!("k.co"), 5u64 << 30);
    let header = with(&bundle(&[("amdgcn", object)])[..62], 32, &far.to_le_bytes());
    let (objects, cost) = scan_sparse(
        Scan::new(far + object.len() as u64, Detail::Full),
        &[(0, &header), (far, object)],
    );
    assert_eq!(
        (objects[0].location.range.start, objects[0].kernels.len()),
        (far, 1)
    );
    assert!(cost.bytes < 32 << 10);
}

#[test]
fn dear_requests_are_few_and_issued_together() {
    // A code object of 2 MiB whose section table has moved to its end.
    let object = fixture!("k.co");
    let table = &object[u64::from_le_bytes(object[40..48].try_into().unwrap()) as usize..];
    let mut large = with(object, 40, &(2u64 << 20).to_le_bytes());
    large.resize(2 << 20, 0);
    large.extend(table);
    let file = bundle(&[("amdgcn", &large[..]); 12]);
    let (objects, cost) = scan_sparse(
        Scan::new(file.len() as u64, Detail::Names).with_request_cost(256 << 10),
        &[(0, &file)],
    );
    assert_eq!(objects.len(), 12);
    assert!(
        cost.rounds <= 3 && cost.requests <= 14,
        "{} requests in {} rounds",
        cost.requests,
        cost.rounds
    );
    assert!(cost.bytes < file.len() as u64 / 10);
}

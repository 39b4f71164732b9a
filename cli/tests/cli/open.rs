//! The server of `open`, asked as a browser or a stranger would ask it.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::PathBuf;
use std::process::Child;

use serde_json::json;
use tempfile::TempDir;

use super::*;

struct Server {
    child: Child,
    out: Box<dyn Iterator<Item = String>>,
    err: Box<dyn Iterator<Item = String>>,
    folder: TempDir,
    host: String,
    token: String,
}

struct Answer {
    status: u16,
    /// In lower case.
    head: String,
    body: Vec<u8>,
}

fn lines_of(pipe: impl Read + 'static) -> Box<dyn Iterator<Item = String>> {
    Box::new(BufReader::new(pipe).lines().map(Result::unwrap))
}

impl Server {
    /// Opens some of a folder of files, and waits until it has read them.
    fn on(inputs: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (path, bytes) in [
            ("page/index.html", b"the page".to_vec()),
            ("page/0123/page_bg.wasm", b"its module".to_vec()),
            ("k.hsaco", bytes_of(&built("gemm-lds-8k"))),
            ("unnamed.hsaco", bytes_of(&built("other"))),
            ("build/sub/k.hsaco", bytes_of(&built("other"))),
            ("build/sub/k.json", b"{}".to_vec()),
            ("build/sub/k.hip", b"private source".to_vec()),
        ] {
            let path = folder.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, bytes).unwrap();
        }
        let mut open = command(&["open", "--no-browser", "--page", "page"]);
        open.args(inputs.iter().map(|it| folder.path().join(it)));
        let mut child = open.current_dir(&folder).spawn().unwrap();
        let mut out = lines_of(child.stdout.take().unwrap());
        let err = lines_of(child.stderr.take().unwrap());
        let address = out.next().unwrap();
        let (host, token) = address
            .strip_prefix("http://")
            .unwrap()
            .split_once("/?token=")
            .unwrap();
        let mut server = Self {
            child,
            out,
            err,
            folder,
            host: host.into(),
            token: token.into(),
        };
        inputs.iter().for_each(|_| server.waits_for(": read "));
        server
    }

    fn waits_for(&mut self, words: &str) {
        assert!(self.err.any(|line| line.contains(words)));
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// The request is written out, because a client would tidy its path. HTTP/1.0 keeps the body plain.
    fn ask(&self, method_and_path: &str, headers: &[&str]) -> Answer {
        let mut request = format!("{method_and_path} HTTP/1.0\r\n");
        if !headers.iter().any(|it| it.starts_with("Host:")) {
            request += &format!("Host: {}\r\n", self.host);
        }
        headers
            .iter()
            .for_each(|it| request += &format!("{it}\r\n"));
        let (mut stream, mut answer) = (TcpStream::connect(&self.host).unwrap(), Vec::new());
        stream.write_all((request + "\r\n").as_bytes()).unwrap();
        stream.read_to_end(&mut answer).unwrap();
        let end = answer.windows(4).position(|it| it == b"\r\n\r\n").unwrap();
        let head = String::from_utf8_lossy(&answer[..end]).to_lowercase();
        Answer {
            status: head.split(' ').nth(1).unwrap().parse().unwrap(),
            head,
            body: answer.split_off(end + 4),
        }
    }

    /// With the token.
    fn get(&self, path: &str, headers: &[&str]) -> Answer {
        let bearer = format!("Authorization: Bearer {}", self.token);
        self.ask(&format!("GET {path}"), &[headers, &[&bearer]].concat())
    }

    fn listing(&self) -> Value {
        serde_json::from_slice(&self.get("/open/files", &[]).body).unwrap()
    }

    fn url(&self, file: usize) -> String {
        format!(
            "/{}",
            self.listing()["files"][file]["url"].as_str().unwrap()
        )
    }

    fn cookie(&self) -> String {
        let head = self.ask(&format!("GET /?token={}", self.token), &[]).head;
        let cookie = head.lines().find_map(|it| it.strip_prefix("set-cookie: "));
        cookie.unwrap().into()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

#[test]
fn the_address_gives_the_page_and_a_cookie_for_that_alone() {
    let server = Server::on(&["k.hsaco"]);
    let port = server.host.strip_prefix("127.0.0.1:").unwrap();
    assert_eq!(
        server
            .ask(&format!("GET /?token={}", server.token), &[])
            .body,
        b"the page"
    );
    let cookie = server.cookie();
    assert!(cookie.ends_with("; httponly; samesite=strict") && !cookie.contains(&server.token));
    let pair = cookie.split(';').next().unwrap();
    let secret = pair.strip_prefix(&format!("kdscope-{port}=")).unwrap();

    let cookie = format!("Cookie: other=1; {pair}");
    assert_eq!(server.ask("GET /", &[&cookie]).body, b"the page");
    let module = server.ask("GET /0123/page_bg.wasm", &[&cookie]);
    assert!(module.status == 200 && module.head.contains("application/wasm"));
    let as_token = format!("Authorization: Bearer {secret}");
    for path in [
        "/open/files",
        &server.url(0),
        "/enter",
        &format!("/enter?token={secret}"),
    ] {
        assert_eq!(
            server
                .ask(&format!("GET {path}"), &[&cookie, &as_token])
                .status,
            403,
            "{path}"
        );
    }
    let door = server.ask(&format!("GET /enter?token={}", server.token), &[]);
    assert!(String::from_utf8_lossy(&door.body).contains(&format!("url=/?token={}", server.token)));
}

#[test]
fn nothing_is_given_without_the_token() {
    let (server, other) = (Server::on(&["k.hsaco"]), Server::on(&["k.hsaco"]));
    let wrong = format!("Authorization: Bearer {}", other.token);
    let empty = format!("Cookie: {}=", server.cookie().split('=').next().unwrap());
    for path in [
        "/",
        "/?token=",
        &format!("/?token={}", other.token),
        &format!("/?token={}", &server.token[..31]),
        "/index.html",
        "/0123/page_bg.wasm",
        "/absent",
        "/enter",
        "/open/files",
        &format!("/open/files?token={}", server.token),
        &server.url(0),
    ] {
        for headers in [&[][..], &[&*wrong], &[&*empty]] {
            let answer = server.ask(&format!("GET {path}"), headers);
            assert_eq!(answer.status, 403, "{path} {headers:?}");
            assert!(!answer.head.contains("set-cookie"));
        }
    }
}

#[test]
fn a_foreign_host_or_origin_is_refused_even_with_the_token() {
    let server = Server::on(&["k.hsaco"]);
    for (headers, status) in [
        (&["Host: localhost:9000"][..], 200),
        (&["Host: [::1]:9000"], 200),
        (
            &["Host: 127.0.0.1:9000", "Origin: http://127.0.0.1:9000"],
            200,
        ),
        (&["Host: example.org"], 403),
        (&["Host: example.org", "Origin: http://example.org"], 403),
        (&["Host: localhost.example.org"], 403),
        (&["Host: 127.0.0.1.example.org:9000"], 403),
        (&["Host:"], 403),
        (&["Origin: http://example.org"], 403),
        (&["Origin: null"], 403),
        (
            &["Host: 127.0.0.1:9000", "Origin: http://127.0.0.1:9001"],
            403,
        ),
    ] {
        for path in ["/open/files", &format!("/?token={}", server.token)] {
            assert_eq!(
                server.get(path, headers).status,
                status,
                "{path} {headers:?}"
            );
        }
    }
}

#[test]
fn only_what_was_named_is_listed_or_served() {
    let server = Server::on(&["k.hsaco", "build"]);
    let files = server.listing()["files"].as_array().unwrap().clone();
    let rows = files
        .iter()
        .map(|it| json!([it["name"], it["is_in_folder"], it["size"]]));
    let size = |name| bytes_of(&built(name)).len();
    let expected = json!([
        ["k.hsaco", false, size("gemm-lds-8k")],
        ["build/sub/k.hsaco", true, size("other")],
        ["build/sub/k.json", true, 2]
    ]);
    assert_eq!(Value::from_iter(rows), expected);
    let whole = server.path("unnamed.hsaco").display().to_string();
    for path in [
        "/unnamed.hsaco",
        "/k.hsaco",
        "/../unnamed.hsaco",
        "/%2e%2e/unnamed.hsaco",
        "/0123/..%2f..%2funnamed.hsaco",
        &whole,
        &format!("/{whole}"),
        "/open/files/3/1",
        "/open/files/0/2",
        "/open/files/../unnamed.hsaco",
        "/open/files/build/sub/k.hip",
        &format!("{}/../../../../../unnamed.hsaco", server.url(0)),
    ] {
        assert!([400, 404].contains(&server.get(path, &[]).status), "{path}");
    }
    let bearer = format!("Authorization: Bearer {}", server.token);
    assert_eq!(
        server
            .ask(&format!("PUT {}", server.url(0)), &[&bearer])
            .status,
        405
    );
}

#[test]
fn namesakes_get_as_much_of_their_paths_as_tells_them_apart() {
    let server = Server::on(&["k.hsaco", "build/sub/k.hsaco"]);
    assert_eq!(server.listing()["files"][1]["name"], "sub/k.hsaco");
}

#[test]
fn files_are_served_by_range() {
    let server = Server::on(&["k.hsaco"]);
    let (url, bytes) = (server.url(0), bytes_of(&built("gemm-lds-8k")));
    let size = bytes.len();
    assert_eq!(server.get(&url, &[]).body, bytes);
    for (asked, given) in [
        ("0-0", 0..1),
        ("16-63", 16..64),
        ("100-", 100..size),
        ("-8", size - 8..size),
        ("8-999999", 8..size),
    ] {
        let answer = server.get(&url, &[&format!("Range: bytes={asked}")]);
        let range = format!(
            "content-range: bytes {}-{}/{size}",
            given.start,
            given.end - 1
        );
        assert!(
            answer.status == 206 && answer.head.contains(&range),
            "{}",
            answer.head
        );
        assert_eq!(answer.body, bytes[given]);
    }
    assert_eq!(
        server.get(&url, &[&format!("Range: bytes={size}-")]).status,
        416
    );
    for path in [&url, "/open/files", "/open/absent"] {
        assert!(
            server
                .get(path, &[])
                .head
                .contains("cache-control: no-store")
        );
    }
}

#[test]
fn a_rebuild_gets_a_new_url_and_a_line() {
    let mut server = Server::on(&["k.hsaco", "build"]);
    let (old, untouched) = (server.url(0), server.url(1));
    fs::write(server.path("k.hsaco"), bytes_of(&built("gemm-lds-32k"))).unwrap();
    assert_eq!(server.get(&old, &[]).status, 410);
    let line = server.out.next().unwrap();
    assert!(
        line.starts_with("k.hsaco: gemm") && line.ends_with("LDS 8 KiB → 32 KiB, waves 8 → 4"),
        "{line}"
    );
    assert_eq!(server.listing()["revision"], 2);
    assert_eq!(server.get(&old, &[]).status, 410);
    assert_eq!(
        server.get(&server.url(0), &[]).body,
        bytes_of(&built("gemm-lds-32k"))
    );
    assert_eq!(server.url(1), untouched);

    fs::write(server.path("build/new.co"), bytes_of(&built("gemm"))).unwrap();
    let line = server.out.next().unwrap();
    assert!(
        line.starts_with("build: gemm") && line.ends_with(": added"),
        "{line}"
    );
    assert_eq!(server.listing()["files"][1]["name"], "build/new.co");
    assert_eq!(server.url(2), untouched);
}

#[test]
fn a_broken_build_is_passed_over() {
    let mut server = Server::on(&["k.hsaco"]);
    let bytes = bytes_of(&built("gemm-lds-8k"));
    fs::write(server.path("k.hsaco"), &bytes[..100]).unwrap();
    server.waits_for("k.hsaco");
    fs::write(server.path("k.hsaco"), bytes).unwrap();
    assert_eq!(
        server.out.next().unwrap(),
        "k.hsaco: no registers, memory or waves moved"
    );
}

#[test]
fn wrong_calls_say_what_to_do() {
    let file = built("gemm");
    let without = command(&["open", &file])
        .env_remove("KDSCOPE_PAGE")
        .output()
        .unwrap();
    let said = String::from_utf8(without.stderr).unwrap();
    assert_eq!((without.status.code(), said.lines().count()), (Some(2), 1));
    assert!(said.contains("`make wheel`"));

    let server = Server::on(&["k.hsaco"]);
    let page = format!("--page={}", server.path("page").display());
    let port = server.host.replace("127.0.0.1:", "--port=");
    run(&["open", "--no-browser", &page, &port, &file]).refuses("cannot listen on port");
    run(&["open", "--no-browser", &page, "absent.so"]).refuses("absent.so");
    run(&["open", "--no-browser", "--page", &fixture(""), &file]).refuses("no index.html");
}

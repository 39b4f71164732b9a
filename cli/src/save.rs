//! Writing an output file so that it appears whole or not at all, and nothing else is left.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, bail};
use tempfile::{Builder, TempPath};

const TEMPORARY_PREFIX: &str = ".kdscope-";
/// As many as Linux follows.
const MOST_LINKS: usize = 40;

pub fn save(
    path: &Path,
    permissions: Option<Permissions>,
    write: impl Fn(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let path = follow_links(path)?;
    let folder = path.parent().context("it names no file")?;
    // What the shell opened is the shell's to truncate: `>>log` must keep the log.
    if lists_open_files(folder) {
        return match path.file_name().filter(|_| is_ours(folder)) {
            Some(number) if number == "1" => write(&mut io::stdout().lock()),
            Some(number) if number == "2" => write(&mut io::stderr().lock()),
            _ => write(&mut File::options().append(true).open(&path)?),
        };
    }
    // A device or pipe must be written to, not replaced.
    if path.exists() && !path.is_file() {
        return write(&mut File::options().write(true).open(&path)?);
    }
    let fill = |mut file: &File| {
        write(&mut file)?;
        Ok((permissions.clone()).map_or(Ok(()), |wanted| file.set_permissions(wanted))?)
    };
    #[cfg(target_os = "linux")]
    if let Some(file) = unnamed::create_in(folder) {
        fill(&file)?;
        return unnamed::name(&file, folder, &path);
    }
    replace_from_named(folder, &path, fill)
}

/// Like `canonicalize`, but the file need not exist, and an open file's entry is not followed.
fn follow_links(path: &Path) -> Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
            return Ok(path);
        };
        let folder = fs::canonicalize(folder)?;
        match fs::read_link(&path) {
            Ok(target) if !lists_open_files(&folder) => path = folder.join(target),
            _ => return Ok(folder.join(name)),
        }
    }
    bail!("it is a loop of symbolic links")
}

fn lists_open_files(folder: &Path) -> bool {
    folder == "/dev/fd" || (folder.starts_with("/proc") && folder.ends_with("fd"))
}

fn is_ours(open_files: &Path) -> bool {
    open_files == "/dev/fd"
        || fs::canonicalize("/proc/self").is_ok_and(|own| open_files.starts_with(own))
}

/// A file with no name is gone when its process ends, even by `kill -9`.
#[cfg(target_os = "linux")]
mod unnamed {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    use super::*;

    /// `None` on a file system that has no such files, as NFS, or with no `/proc` to name it by.
    pub fn create_in(folder: &Path) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = File::from(rustix::fs::open(folder, flags, Mode::from(0o666)).ok()?);
        entry(&file).exists().then_some(file)
    }

    pub fn name(file: &File, folder: &Path, path: &Path) -> Result<()> {
        let link = |name: &Path| {
            rustix::fs::linkat(CWD, entry(file), CWD, name, AtFlags::SYMLINK_FOLLOW)
                .map_err(io::Error::from)
        };
        match link(path) {
            // Only a rename replaces a file in one step.
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                let linked = Builder::new()
                    .prefix(TEMPORARY_PREFIX)
                    .make_in(folder, link);
                Ok(linked?.persist(path)?)
            }
            result => Ok(result?),
        }
    }

    fn entry(file: &File) -> PathBuf {
        format!("/proc/self/fd/{}", file.as_raw_fd()).into()
    }
}

/// Fills a temporary file that Ctrl-C, SIGTERM and SIGHUP remove.
fn replace_from_named(
    folder: &Path,
    path: &Path,
    fill: impl FnOnce(&File) -> Result<()>,
) -> Result<()> {
    const INTERRUPTED: i32 = 130;
    static TEMPORARY: Mutex<Option<TempPath>> = Mutex::new(None);
    let temporary = || TEMPORARY.lock().unwrap_or_else(PoisonError::into_inner);
    // This fails where one of the signals is ignored, as under nohup, and it must stay so.
    let _ = ctrlc::try_set_handler(move || {
        let mut held = temporary();
        *held = None;
        std::process::exit(INTERRUPTED);
    });
    let file = {
        let mut held = temporary();
        let named = (Builder::new().prefix(TEMPORARY_PREFIX))
            .make_in(folder, |name| File::create_new(name))?;
        let (file, name) = named.into_parts();
        *held = Some(name);
        file
    };
    let filled = fill(&file);
    let mut held = temporary();
    let name = held.take().context("interrupted")?;
    filled?;
    Ok(name.persist(path)?)
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::process::Command;

    use super::*;

    /// The test runs itself as the process that is interrupted.
    #[test]
    fn a_signal_removes_a_named_temporary_file() {
        if let (Some(folder), Ok(signal)) = (
            std::env::var_os("KDSCOPE_TEST_FOLDER").map(PathBuf::from),
            std::env::var("KDSCOPE_TEST_SIGNAL"),
        ) {
            let interrupted = replace_from_named(&folder, &folder.join("out"), |_| {
                assert_eq!(fs::read_dir(&folder)?.count(), 1);
                let kill = format!("kill -{signal} {}", std::process::id());
                Command::new("sh").args(["-c", &kill]).status()?;
                std::thread::sleep(std::time::Duration::from_secs(30));
                Ok(())
            });
            return interrupted.unwrap();
        }
        for signal in ["INT", "TERM", "HUP"] {
            let folder = tempfile::tempdir().unwrap();
            // A test runner in the background ignores some signals, and would pass that on.
            let child = Command::new("env")
                .arg("--default-signal")
                .arg(std::env::current_exe().unwrap())
                .arg("a_signal_removes_a_named_temporary_file")
                .env("KDSCOPE_TEST_FOLDER", folder.path())
                .env("KDSCOPE_TEST_SIGNAL", signal)
                .output();
            assert_eq!(child.unwrap().status.code(), Some(130), "{signal}");
            assert_eq!(fs::read_dir(&folder).unwrap().count(), 0, "{signal}");
        }
    }
}

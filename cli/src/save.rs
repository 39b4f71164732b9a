//! Writing an output file so that it appears whole or not at all, and nothing else is left.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, bail};
use tempfile::{Builder, NamedTempFile, TempPath};

const TEMPORARY_PREFIX: &str = ".kdscope-";
/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// What decides who may use an output.
pub struct Access {
    /// The file or pipe that it was made from.
    pub input: Option<Metadata>,
    /// Whether it may run if its input may.
    pub may_execute: bool,
}

impl Access {
    /// Gives a private file no permission that the umask, its input or the file that it replaces withholds.
    #[cfg(unix)]
    fn grant(&self, file: &File, replaced: Option<&Metadata>) -> io::Result<()> {
        use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};

        // The umask can only be read by setting it.
        let umask = rustix::process::umask(rustix::fs::Mode::empty());
        rustix::process::umask(umask);
        #[allow(clippy::useless_conversion, reason = "a mode has 16 bits on macOS")]
        let umask = u32::from(umask.bits());
        let mut mode = if self.may_execute { 0o777 } else { 0o666 } & !umask;
        if let Some(input) = &self.input {
            mode &= input.mode();
            // Only a member of the group may do this.
            let _ = fchown(file, None, Some(input.gid()));
        }
        let group = file.metadata()?.gid();
        for limit in self.input.iter().chain(replaced) {
            let mut allowed = limit.mode();
            // With another group, anybody may change sides between group and others.
            if limit.gid() != group {
                allowed = (allowed & allowed >> 3 & 0o7) * 0o11;
            }
            mode &= allowed | 0o700;
        }
        file.set_permissions(fs::Permissions::from_mode(mode))
    }

    #[cfg(not(unix))]
    fn grant(&self, file: &File, _: Option<&Metadata>) -> io::Result<()> {
        let whole_input = self.input.as_ref().filter(|_| self.may_execute);
        whole_input.map_or(Ok(()), |input| file.set_permissions(input.permissions()))
    }
}

pub fn save(
    path: &Path,
    access: &Access,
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
    let replaced = fs::metadata(&path).ok();
    if replaced.as_ref().is_some_and(|it| !it.is_file()) {
        return write(&mut File::options().write(true).open(&path)?);
    }
    // The file is its owner's alone until it is whole.
    let fill = |mut file: &File| {
        write(&mut file)?;
        Ok(access.grant(file, replaced.as_ref())?)
    };
    #[cfg(target_os = "linux")]
    if let Some((file, entry)) = create_unnamed(folder) {
        use rustix::fs::{AtFlags, CWD, linkat};

        fill(&file)?;
        let link = |name: &Path| Ok(linkat(CWD, &entry, CWD, name, AtFlags::SYMLINK_FOLLOW)?);
        let named = Builder::new()
            .prefix(TEMPORARY_PREFIX)
            .make_in(folder, link)?;
        return Ok(named.persist(path)?);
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

/// A file that is gone when its process ends, even by `kill -9`, and the path by which to name it.
///
/// `tempfile` makes one too, but does not say whether it can be named: on NFS it cannot.
#[cfg(target_os = "linux")]
fn create_unnamed(folder: &Path) -> Option<(File, PathBuf)> {
    use std::os::fd::AsRawFd;

    use rustix::fs::{Mode, OFlags};

    let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
    let file = File::from(rustix::fs::open(folder, flags, Mode::from(0o600)).ok()?);
    let entry = PathBuf::from(format!("/proc/self/fd/{}", file.as_raw_fd()));
    entry.exists().then_some((file, entry))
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
        let (file, name) = NamedTempFile::with_prefix_in(TEMPORARY_PREFIX, folder)?.into_parts();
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
    use std::os::unix::fs::MetadataExt;
    use std::process::Command;

    use super::*;

    /// The test runs itself as the process that is interrupted.
    #[test]
    fn a_signal_removes_a_named_temporary_file() {
        if let (Some(folder), Ok(signal)) = (
            std::env::var_os("KDSCOPE_TEST_FOLDER").map(PathBuf::from),
            std::env::var("KDSCOPE_TEST_SIGNAL"),
        ) {
            let interrupted = replace_from_named(&folder, &folder.join("out"), |file| {
                assert_eq!(file.metadata()?.mode() & 0o077, 0);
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

//! Writes the files that the user asks for: reports, pictures, answers and generated cases.
//!
//! A file is written under a temporary name and then renamed, so it is whole or absent. It never
//! replaces an executable, or a file that this command reads. To know those, every reader calls
//! [`note_input`].

use std::collections::BTreeSet;
use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, Read, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, bail, ensure};
use judge_runner::Program;
use tempfile::NamedTempFile;

/// How the JSON, JUnit and Markdown reports begin.
const REPORT_STARTS: [&str; 4] = [
    "{\n  \"version\": 1,\n  \"cases\"",
    "{\n  \"version\": 1,\n  \"base\"",
    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"judge\"",
    "- **base:** ",
];

static INPUTS: Mutex<BTreeSet<FileId>> = Mutex::new(BTreeSet::new());

/// A device and an inode, which identify a file under any of its names.
pub(crate) type FileId = (u64, u64);

pub(crate) fn file_id(path: &Path) -> Option<FileId> {
    path.metadata().ok().map(|it| (it.dev(), it.ino()))
}

/// Records that this command reads `path`, which is standard input for `-`.
pub(crate) fn note_input(path: &Path) {
    let stdin = (path == "-").then_some(Path::new("/dev/stdin"));
    let id = file_id(stdin.unwrap_or(path));
    INPUTS.lock().expect("no holder panics").extend(id);
}

/// Records each file that a command line names, such as its script.
pub(crate) fn note_command(program: &Program) {
    let folder = program.folder().unwrap_or(Path::new(""));
    for word in shlex::split(&program.to_string()).unwrap_or_default() {
        let parts = word.split(|c: char| c.is_whitespace() || "<>|;&()=".contains(c));
        for name in parts.chain([&word[..]]).filter(|name| *name != "-") {
            note_input(&folder.join(name));
        }
    }
}

pub(crate) fn is_input(path: &Path) -> bool {
    file_id(path).is_some_and(|id| INPUTS.lock().expect("no holder panics").contains(&id))
}

/// Fails if `path` is a file that must not be replaced.
pub(crate) fn require_replaceable(path: &Path) -> Result<()> {
    let name = path.display();
    ensure!(
        !path.is_file() || !is_input(path),
        "will not replace {name}: this command reads it"
    );
    ensure!(
        !is_executable(path),
        "will not replace {name}: it is an executable"
    );
    Ok(())
}

/// The mode alone proves nothing, since some archives and file systems make every file executable.
pub(crate) fn is_executable(path: &Path) -> bool {
    let is_runnable = path
        .metadata()
        .is_ok_and(|it| it.is_file() && it.mode() & 0o111 != 0);
    let has_start = |start: &[u8]| path.is_file() && start_of(path).starts_with(start);
    has_start(b"\x7fELF") || is_runnable && has_start(b"#!")
}

/// Fails now, not after a long run, if `path` cannot be written. An earlier report there is removed.
pub(crate) fn require_writable(path: &Path) -> Result<()> {
    if path != "-" {
        require_replaceable(path)?;
    }
    if is_stream(path) {
        return Ok(());
    }
    let attempt = || {
        if path.exists() {
            File::options().append(true).open(path)?;
        }
        draft(&follow_links(path), |_| Ok(()))
    };
    attempt().with_context(|| format!("cannot write {}", path.display()))?;
    discard_report(path);
    Ok(())
}

/// Whether two paths lead to the same file, which need not exist.
pub(crate) fn is_same_place(a: &Path, b: &Path) -> bool {
    let place = |path| {
        let path = follow_links(path);
        Some((file_id(folder_of(&path))?, path.file_name()?.to_owned()))
    };
    a == b || place(a).is_some_and(|it| Some(it) == place(b))
}

/// Removes a report of an earlier run, so that it cannot be taken for this run's. Any other file stays.
pub(crate) fn discard_report(path: &Path) {
    if path.is_file() && !is_stream(path) && !is_input(path) {
        let start = start_of(path);
        if (REPORT_STARTS.iter()).any(|it| start.starts_with(it.as_bytes())) {
            let _ = fs::remove_file(follow_links(path));
        }
    }
}

/// Writes a file, or standard output for `-`.
pub(crate) fn save(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let result = if path == "-" {
        buffered(io::stdout(), write)
    } else if is_stream(path) {
        (File::options().append(true).open(path)).and_then(|file| buffered(file, write))
    } else {
        require_replaceable(path)?;
        replace(&follow_links(path), write)
    };
    result.with_context(|| format!("cannot write {}", path.display()))
}

/// Replaces whatever is at `path` in one step, even a link.
pub(crate) fn replace(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let draft = draft(path, write)?;
    if let Some(old) = path.symlink_metadata().ok().filter(|it| it.is_file()) {
        // Some file systems have no permissions.
        let _ = draft.as_file().set_permissions(old.permissions());
    }
    draft.persist(path)?;
    Ok(())
}

/// Writes a case, and never over a file that holds something else.
pub(crate) fn write_new(path: &Path, case: &[u8]) -> Result<()> {
    let write = || io::Result::Ok(draft(path, |to| to.write_all(case))?.persist_noclobber(path)?);
    match fs::read(path) {
        Ok(held) if held == case => Ok(()),
        Ok(_) => bail!("{} exists, and holds another case", path.display()),
        Err(_) => (write().map(drop)).with_context(|| format!("cannot write {}", path.display())),
    }
}

/// A hidden, temporary file beside `path`.
fn draft(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<NamedTempFile> {
    fs::create_dir_all(folder_of(path))?;
    let draft = tempfile::Builder::new()
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(folder_of(path))?;
    buffered(draft.as_file(), write)?;
    Ok(draft)
}

fn buffered(
    to: impl Write,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut to = BufWriter::new(to);
    write(&mut to)?;
    to.flush()
}

/// Whether `path` names an open file, a pipe or a device, which cannot be replaced by renaming.
fn is_stream(path: &Path) -> bool {
    let open_files = ["-", "/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"];
    open_files.iter().any(|name| path.starts_with(name))
        || path
            .metadata()
            .is_ok_and(|it| !it.is_file() && !it.is_dir())
}

/// The file that a link leads to, even if that file does not exist.
pub(crate) fn follow_links(path: &Path) -> PathBuf {
    const MAX_LINKS: usize = 40;
    let follow = |path: &PathBuf| Some(folder_of(path).join(path.read_link().ok()?));
    let chain = std::iter::successors(Some(path.to_owned()), follow);
    chain.take(MAX_LINKS).last().unwrap_or_default()
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|it| *it != "").unwrap_or(".".as_ref())
}

fn start_of(path: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(100).read_to_end(&mut start));
    start
}

//! Unpacks a zip into a temporary folder.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::{OpenOptionsExt, symlink};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use flate2::read::DeflateDecoder;
use itertools::Itertools;
use rawzip::{CompressionMethod, FileReader, ZipArchive, ZipArchiveEntryWayfinder};

use crate::source::persistent_temp_dir;

const MAX_GB: u64 = 2;
const MAX_FILES: usize = 100_000;

struct Entry {
    path: PathBuf,
    place: ZipArchiveEntryWayfinder,
    method: CompressionMethod,
    is_folder: bool,
    is_link: bool,
    is_executable: bool,
}

pub(crate) fn is_zip(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    path.is_file() && (extension == "zip" || extension == "kpp")
}

/// The folder that a zip holds. Any other path stands for itself.
pub(crate) fn open(path: &Path) -> Result<PathBuf> {
    if !is_zip(path) {
        return Ok(path.into());
    }
    let name = path
        .file_stem()
        .filter(|name| !name.as_encoded_bytes().starts_with(b"."));
    let root = persistent_temp_dir()?.join(name.unwrap_or("zip".as_ref()));
    unpack(path, &root).with_context(|| format!("cannot unpack {}", path.display()))?;
    let inside = root.read_dir()?.flatten().map(|entry| entry.path());
    let only = inside.exactly_one().ok().filter(|only| only.is_dir());
    Ok(only.unwrap_or(root))
}

fn unpack(zip: &Path, root: &Path) -> Result<()> {
    let mut buffer = vec![0; rawzip::RECOMMENDED_BUFFER_SIZE];
    let archive = ZipArchive::from_file(File::open(zip)?, &mut buffer)?;
    let entries = list(&archive, &mut buffer)?;
    fs::create_dir(root)?;
    let mut links = Vec::new();
    for entry in &entries {
        let file = root.join(&entry.path);
        let mut write = || {
            if entry.is_folder {
                return Ok(fs::create_dir_all(&file)?);
            }
            fs::create_dir_all(file.parent().unwrap_or(root))?;
            if entry.is_link {
                let target = io::read_to_string(contents(&archive, entry)?.take(4096))?;
                links.push((&entry.path, target));
                return Ok(());
            }
            io::copy(
                &mut contents(&archive, entry)?,
                &mut create(&file, entry.is_executable)?,
            )?;
            anyhow::Ok(())
        };
        write().with_context(|| entry.path.display().to_string())?;
    }
    // Links come after every file and folder, so nothing is ever written through one.
    for (path, target) in &links {
        symlink(target, root.join(path)).with_context(|| path.display().to_string())?;
    }
    let root = root.canonicalize()?;
    for (path, _) in &links {
        let is_inside = (root.join(path).canonicalize()).is_ok_and(|end| end.starts_with(&root));
        ensure!(
            is_inside,
            "{} is a link to nothing in the zip",
            path.display()
        );
    }
    Ok(())
}

/// Reads the table of contents, and refuses an unsafe or oversized zip before anything is written.
fn list(archive: &ZipArchive<FileReader>, buffer: &mut [u8]) -> Result<Vec<Entry>> {
    let (mut entries, mut size) = (Vec::new(), 0_u64);
    let mut records = archive.entries(buffer);
    while let Some(record) = records.next_entry()? {
        // A zip from Windows may separate folders with `\`, and its names need not be UTF-8.
        let slash = |&byte: &u8| if byte == b'\\' { b'/' } else { byte };
        let raw = OsString::from_vec(record.file_path().as_bytes().iter().map(slash).collect());
        let (name, parts) = (raw.to_string_lossy(), Path::new(&raw).components());
        let path: PathBuf = parts.filter(|part| *part != Component::CurDir).collect();
        let is_inside = path
            .components()
            .all(|it| matches!(it, Component::Normal(_)));
        ensure!(is_inside, "{name} would be outside its folder");
        ensure!(!record.flags().is_encrypted(), "{name} needs a password");
        size = size.saturating_add(record.uncompressed_size_hint());
        ensure!(
            size <= MAX_GB << 30,
            "it holds more than {MAX_GB} GB: unpack it yourself"
        );
        ensure!(
            entries.len() < MAX_FILES,
            "it holds more than {MAX_FILES} files: unpack it yourself"
        );
        if !path.starts_with("__MACOSX") && !path.ends_with(".DS_Store") {
            entries.push(Entry {
                path,
                place: record.wayfinder(),
                method: record.compression_method(),
                is_folder: name.ends_with('/'),
                is_link: record.mode().is_symlink(),
                is_executable: record.mode().permissions() & 0o100 != 0,
            });
        }
    }
    Ok(entries)
}

/// Fails as soon as an entry is longer than the table of contents says, and if its checksum is wrong.
fn contents<'a>(archive: &'a ZipArchive<FileReader>, entry: &Entry) -> Result<impl Read + use<'a>> {
    let packed = archive.get_entry(entry.place)?;
    let plain: Box<dyn Read> = match entry.method {
        CompressionMethod::STORE => Box::new(packed.reader()),
        CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(packed.reader())),
        other => bail!("the compression method {other} is not supported: unpack it yourself"),
    };
    Ok(packed.verifying_reader(plain))
}

fn create(file: &Path, is_executable: bool) -> io::Result<File> {
    let mode = if is_executable { 0o700 } else { 0o600 };
    File::options()
        .write(true)
        .create_new(true)
        .mode(mode)
        .open(file)
}

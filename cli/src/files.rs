//! Reading and writing the user's files.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::ops::Range;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::Arc;

use formats::folder::{
    DOCUMENTS_FOLDER, Files, FromZip, LARGEST_DOCUMENT_BYTES, LARGEST_FILE_BYTES, LARGEST_INPUT_BYTES, MOST_DOCUMENTS,
    is_document, is_network_file,
};
use formats::sample::{DEFAULT_AIRCRAFT, DEFAULT_SEED, generate};
use model::event::Event;
use model::network::Network;
use recovery::loading::load_network;
use roadef::Instance;
use skymarshal_shared::cases::Fresh;
use text::words::{count, digest, list};

use crate::exit::Failure;

/// Pictures and the like may lie among the documents.
const MOST_DOCUMENT_ENTRIES: usize = 5 * MOST_DOCUMENTS;
/// Also ends a loop of links.
const DEEPEST_DOCUMENT: usize = 8;

/// Reads a file or a pipe, but never more than `most` bytes of it.
pub fn read(path: &Path, most: u64) -> Result<Vec<u8>, Failure> {
    let unreadable = |error| unreadable(path, &error);
    let file = File::open(path).map_err(unreadable)?;
    let metadata = file.metadata().map_err(unreadable)?;
    let (stated, mut bytes) = (metadata.len(), Vec::new());
    if stated <= most {
        // A pipe states no size, and a buffer that grew by doubling would ask for twice the limit.
        bytes.reserve(if metadata.is_file() { stated } else { most + 1 } as usize);
        file.take(most + 1).read_to_end(&mut bytes).map_err(unreadable)?;
        bytes.shrink_to_fit();
    }
    if stated.max(bytes.len() as u64) > most {
        let limit = if most >> 20 > 0 { format!("{} MiB", most >> 20) } else { format!("{} KiB", most >> 10) };
        return Err(Failure::input(path.display(), format_args!("is larger than {limit}; split it or trim it")));
    }
    Ok(bytes)
}

fn unreadable(path: &Path, error: &io::Error) -> Failure {
    let what = match error.kind() {
        io::ErrorKind::NotFound => "does not exist; check the path".to_owned(),
        io::ErrorKind::IsADirectory => "is a folder; give a file".to_owned(),
        io::ErrorKind::NotADirectory => "is not a folder; give the folder that holds the files".to_owned(),
        _ => format!("cannot be read ({error}); check the path and its permissions"),
    };
    Failure::input(path.display(), what)
}

fn names_in(folder: &Path) -> io::Result<Vec<String>> {
    let names = fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
    let mut names: Vec<String> = names.collect::<io::Result<_>>()?;
    names.sort();
    Ok(names)
}

/// Refuses files that are too large together before it reads any of them.
pub fn read_all(paths: &[PathBuf]) -> Result<Vec<Vec<u8>>, Failure> {
    let too_large = |path: &Path| {
        Failure::input(path.display(), format_args!("takes the input past {} MiB; trim it", LARGEST_INPUT_BYTES >> 20))
    };
    let (mut stated, mut held) = (0, 0);
    for path in paths {
        let size = fs::metadata(path).map_err(|error| unreadable(path, &error))?.len();
        stated += size;
        if size > LARGEST_FILE_BYTES {
            read(path, LARGEST_FILE_BYTES)?;
        } else if stated > LARGEST_INPUT_BYTES {
            return Err(too_large(path));
        }
    }
    // A pipe states no size.
    let within_the_rest = |path: &PathBuf| {
        read(path, LARGEST_FILE_BYTES.min(LARGEST_INPUT_BYTES - held)).inspect(|bytes| held += bytes.len() as u64)
    };
    paths.iter().map(within_the_rest).collect()
}

/// From a folder, or a zip of one.
pub fn read_network(folder: &Path) -> Result<Network, Failure> {
    Ok(load_network(network_files(folder)?).map_err(|problems| problems.within(&prefix(folder)))?)
}

/// The digest is of the files that are read, so a stray one beside them is no change.
pub fn read_to_load(folder: &Path) -> Result<(Fresh, String), Failure> {
    let files = network_files(folder)?;
    let each = files.iter().filter(|(_, bytes)| !bytes.is_empty()).map(|(name, bytes)| name.clone() + &digest(bytes));
    let whole = digest(String::from_iter(each).as_bytes());
    Ok((Fresh::of(files, saved_at(Some(folder))).map_err(|problems| problems.within(&prefix(folder)))?, whole))
}

/// A network's own files and no others, to send elsewhere.
pub fn zipped(folder: &Path) -> Result<Vec<u8>, Failure> {
    let mut archive = zip::ZipWriter::new(io::Cursor::new(Vec::new()));
    for (name, bytes) in network_files(folder)? {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).map_err(Failure::new)?;
        io::Write::write_all(&mut archive, &bytes).map_err(Failure::new)?;
    }
    Ok(archive.finish().map_err(Failure::new)?.into_inner())
}

fn network_files(folder: &Path) -> Result<Files, Failure> {
    Ok(if folder.is_file() {
        let name = folder.display().to_string();
        Files::from_zip(&read(folder, LARGEST_FILE_BYTES)?).map_err(|problems| problems.renamed("zip", &name))?
    } else {
        let names = names_in(folder).map_err(|error| unreadable(folder, &error))?;
        let (wanted, others): (Vec<_>, Vec<_>) = names.into_iter().partition(|name| is_network_file(name));
        let contents = read_all(&wanted.iter().map(|name| folder.join(name)).collect::<Vec<_>>())?;
        let mut documents = Files::new();
        for name in others.iter().filter(|name| is_documents_folder(folder, name)) {
            add_documents(folder, name, &mut documents, &mut (0..MOST_DOCUMENT_ENTRIES))?;
        }
        // Named but not read, so that a misspelt file is noticed.
        let others = others.into_iter().filter(|name| !folder.join(name).is_dir()).map(|name| (name, Vec::new()));
        wanted.into_iter().zip(contents).chain(others).chain(documents).collect()
    })
}

fn is_documents_folder(folder: &Path, name: &str) -> bool {
    name.eq_ignore_ascii_case(DOCUMENTS_FOLDER) && folder.join(name).is_dir()
}

/// `within` is a path in the network folder, with `/` between its parts. Each entry uses up one of `allowed`.
fn add_documents(folder: &Path, within: &str, files: &mut Files, allowed: &mut Range<usize>) -> Result<(), Failure> {
    let here = folder.join(within);
    for name in names_in(&here).map_err(|error| unreadable(&here, &error))? {
        let (path, inner) = (here.join(&name), format!("{within}/{name}"));
        if name.starts_with('.') {
            continue;
        } else if allowed.next().is_none() || inner.matches('/').count() > DEEPEST_DOCUMENT {
            let limits = format!("{MOST_DOCUMENT_ENTRIES} files and folders, {DEEPEST_DOCUMENT} deep");
            return Err(Failure::input(
                here.display(),
                format_args!("takes the documents past {limits}; move some away"),
            ));
        } else if path.is_dir() {
            add_documents(folder, &inner, files, allowed)?;
        } else {
            let bytes =
                if is_document(&inner) && path.is_file() { read(&path, LARGEST_DOCUMENT_BYTES)? } else { Vec::new() };
            files.insert(inner, bytes);
        }
    }
    Ok(())
}

/// What goes before a file's name to make its path.
fn prefix(folder: &Path) -> String {
    format!("{}{MAIN_SEPARATOR}", folder.display().to_string().trim_end_matches(MAIN_SEPARATOR))
}

/// The name that an instance gives this file, if it has one like it.
pub fn instance_name(path: &Path) -> Option<&'static str> {
    let name = path.file_name()?;
    roadef::FILE_NAMES.into_iter().find(|known| name.eq_ignore_ascii_case(known))
}

/// From its folder, or from its files one by one. Any others, such as a solution, are passed over.
pub fn read_instance(given: &[PathBuf]) -> Result<Instance, Failure> {
    let (paths, place): (Vec<PathBuf>, _) = match given {
        [folder] => {
            let names = names_in(folder).map_err(|error| unreadable(folder, &error))?;
            (names.iter().map(|name| folder.join(name)).collect(), prefix(folder))
        }
        _ => (given.to_vec(), String::new()),
    };
    let mut files = Files::new();
    let paths: Vec<PathBuf> = paths.into_iter().filter(|path| instance_name(path).is_some()).collect();
    for (path, bytes) in paths.iter().zip(read_all(&paths)?) {
        let name = instance_name(path).unwrap_or_default();
        if files.insert(name.to_owned(), bytes).is_some() {
            return Err(Failure::input(path.display(), format_args!("is a second {name}; give one instance")));
        }
    }
    Ok(Instance::read(&files).map_err(|problems| problems.within(&place))?)
}

fn unusable(folder: &Path, error: &io::Error) -> Failure {
    Failure::input(folder.display(), format_args!("cannot be used ({error}); choose another --out"))
}

fn draft_in(folder: &Path) -> PathBuf {
    folder.join(format!(".skymarshal-{}", std::process::id()))
}

/// Finds out now, and not after a long search, whether [`replace`] can write here.
pub fn prepare_to_replace(folder: &Path) -> Result<(), Failure> {
    let draft = draft_in(folder);
    let tried = fs::create_dir_all(folder).and_then(|()| fs::write(&draft, "")).and_then(|()| fs::remove_file(&draft));
    tried.map_err(|error| unusable(folder, &error))
}

/// Each file is either as it was or whole.
pub fn replace(folder: &Path, files: &Files) -> Result<(), Failure> {
    let draft = draft_in(folder);
    files.iter().try_for_each(|(name, bytes)| {
        let path = folder.join(name);
        fs::write(&draft, bytes).and_then(|()| fs::rename(&draft, &path)).map_err(|error| {
            drop(fs::remove_file(&draft));
            Failure::new(format_args!("{}: cannot be written ({error})", path.display()))
        })
    })
}

/// Refuses a folder with any file that would be replaced, or later read as part of the new network.
pub fn write_network(folder: &Path, files: &Files) -> Result<(), Failure> {
    let unusable = |error| unusable(folder, &error);
    fs::create_dir_all(folder).map_err(unusable)?;
    let mut clashes = names_in(folder).map_err(unusable)?;
    let is_written = |name: &str| files.keys().any(|path| path.split('/').next() == Some(&name.to_lowercase()));
    clashes.retain(|name| is_network_file(name) || is_written(name));
    if !clashes.is_empty() {
        let what = format!("already holds {}; choose another --out, or move those away", list(clashes, 3));
        return Err(Failure::input(folder.display(), what));
    }
    let mut written = Vec::new();
    for (name, bytes) in files {
        let path = folder.join(name);
        let parent = path.parent().filter(|_| name.contains('/'));
        let file = parent
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| File::create_new(&path))
            .inspect(|_| written.push(path.clone()));
        if let Err(error) = file.and_then(|mut file| file.write_all(bytes)) {
            // Half a network would load, and mislead.
            written.iter().for_each(|path| drop(fs::remove_file(path)));
            parent.into_iter().for_each(|parent| drop(fs::remove_dir(parent)));
            return Err(Failure::new(format_args!("{}: cannot be written ({error})", path.display())));
        }
    }
    Ok(())
}

/// The network in `folder`, or else the sample airline with its own event.
pub fn open_network(folder: Option<&Path>) -> Result<(Arc<Network>, Option<Event>), Failure> {
    if let Some(folder) = folder {
        return Ok((Arc::new(read_network(folder)?), None));
    }
    let sample = generate(DEFAULT_AIRCRAFT, DEFAULT_SEED);
    Ok((Arc::new(load_network(sample.files)?), Some(sample.event)))
}

/// When the newest of a network's files was saved.
pub fn saved_at(network: Option<&Path>) -> jiff::Timestamp {
    let saved = |path: &Path| jiff::Timestamp::try_from(path.metadata().ok()?.modified().ok()?).ok();
    let newest = network.and_then(|path| match path.read_dir() {
        Ok(files) => files.filter_map(|file| saved(&file.ok()?.path())).max(),
        Err(_) => saved(path),
    });
    newest.unwrap_or_else(jiff::Timestamp::now)
}

/// `3518 legs and 640 aircraft`.
pub fn size_of(network: &Network) -> String {
    format!("{} and {} aircraft", count(network.leg_count(), "leg"), network.aircraft_count())
}

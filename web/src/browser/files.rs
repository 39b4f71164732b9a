//! The user's files and the site's own, as the state holds them.

use gloo::utils::window;
use js_sys::Uint8Array;
use kdscope_state::{DiskFile, Example, Handle};
use kdscope_worker::{JobFile, Source};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, FileList, Response};

use super::folders;
use super::site::asset;

pub(super) fn disk_file(path: &str, blob: Blob) -> DiskFile {
    file_at(path, true, Source::Blob(blob))
}

/// A lone file may have some of its path in its name, to tell it from a namesake.
pub(super) fn file_at(path: &str, may_be_in_folder: bool, source: Source) -> DiskFile {
    let slash = path.rfind('/').filter(|_| may_be_in_folder);
    let (folder, name) = path.split_at(slash.map_or(0, |slash| slash + 1));
    DiskFile {
        name: name.into(),
        folder: folder.into(),
        handle: Handle::new(JobFile::new(source)),
    }
}

/// gloo would make it from a view of wasm memory, which is empty once that memory grows, so it gets a copy.
pub fn blob_of(bytes: &[u8]) -> Blob {
    // With no type, browsers guess one and add its extension to a download's name.
    let kind = Some("application/octet-stream");
    gloo::file::Blob::new_with_options(Uint8Array::from(bytes).buffer(), kind).into()
}

pub fn source(handle: &Handle) -> &JobFile {
    handle.get().expect("a file's handle holds its source")
}

pub fn chosen(list: Option<FileList>) -> Vec<DiskFile> {
    let files = list
        .iter()
        .flat_map(|it| (0..it.length()).filter_map(|index| it.get(index)));
    let mut files = Vec::from_iter(files.map(|it| disk_file(&folders::path_of(&it), it.into())));
    // A folder's files come in no order. Lone ones keep theirs.
    files.sort_by_cached_key(|it| (!it.folder.is_empty()).then(|| it.folder.clone() + &it.name));
    files
}

/// The error is the name of the file that could not be fetched.
pub async fn fetch_example(example: &Example) -> Result<Vec<DiskFile>, &'static str> {
    let mut files = Vec::new();
    for &name in example.files() {
        let blob = fetch(&asset(&format!("examples/{name}"))).await;
        files.push(disk_file(name, blob.ok_or(name)?));
    }
    Ok(files)
}

async fn fetch(url: &str) -> Option<Blob> {
    let response = JsFuture::from(window().fetch_with_str(url)).await.ok()?;
    let response = Some(response.unchecked_into::<Response>()).filter(Response::ok)?;
    Some(JsFuture::from(response.blob().ok()?).await.ok()?.into())
}

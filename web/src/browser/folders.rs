//! The files of a drop, with all that is in its folders.

use js_sys::{Array, Function, Promise};
use kdscope_model::limits;
use kdscope_state::DiskFile;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{DataTransfer, File};

use super::files::disk_file;

// The File and Directory Entries API. web-sys has no `webkitRelativePath`, and has the rest only
// with callbacks of its own types.
#[wasm_bindgen]
extern "C" {
    type Transfer;
    #[wasm_bindgen(method, getter)]
    fn items(this: &Transfer) -> JsValue;

    type Item;
    #[wasm_bindgen(method, js_name = webkitGetAsEntry)]
    fn entry(this: &Item) -> Option<FileSystemEntry>;

    type FileSystemEntry;
    #[wasm_bindgen(method, getter, js_name = fullPath)]
    fn full_path(this: &FileSystemEntry) -> String;
    #[wasm_bindgen(method, getter, js_name = isDirectory)]
    fn is_folder(this: &FileSystemEntry) -> bool;
    #[wasm_bindgen(method)]
    fn file(this: &FileSystemEntry, succeed: &Function, fail: &Function);
    #[wasm_bindgen(method, js_name = createReader)]
    fn reader(this: &FileSystemEntry) -> Reader;

    type Reader;
    #[wasm_bindgen(method, js_name = readEntries)]
    fn read(this: &Reader, succeed: &Function, fail: &Function);

    type Picked;
    #[wasm_bindgen(method, getter, js_name = webkitRelativePath)]
    fn path(this: &Picked) -> Option<String>;
}

/// The path of a file from a folder picker, or the name of any other.
pub fn path_of(file: &File) -> String {
    let path = file.unchecked_ref::<Picked>().path();
    path.filter(|path| !path.is_empty())
        .unwrap_or_else(|| file.name())
}

#[derive(Default)]
pub struct Dropped {
    pub files: Vec<DiskFile>,
    /// The paths of those that the browser would not hand over, or that lie too deep.
    pub refused: Vec<String>,
}

/// `None` if the drop has no folder. A drop's data is gone once its event returns, so that much is
/// done at once.
pub fn walk(data: &DataTransfer) -> Option<impl Future<Output = Dropped> + use<>> {
    let items = Array::from(&data.unchecked_ref::<Transfer>().items());
    let entries = items
        .iter()
        .filter_map(|it| it.unchecked_into::<Item>().entry());
    let mut stack = Vec::from_iter(entries.rev());
    stack
        .iter()
        .any(FileSystemEntry::is_folder)
        .then_some(async move {
            let (mut dropped, mut asked) = (Dropped::default(), Vec::new());
            // One file too many is enough for the state to refuse them all.
            while let Some(entry) = stack.pop().filter(|_| asked.len() <= limits::FOLDER_FILES) {
                let path = entry.full_path().trim_start_matches('/').to_owned();
                if !entry.is_folder() {
                    asked.push((
                        path,
                        JsFuture::from(Promise::new(&mut |ok, fail| entry.file(&ok, &fail))),
                    ));
                } else if path.matches('/').count() <= limits::FOLDER_DEPTH
                    && let Ok(entries) = contents(&entry).await
                {
                    stack.extend(entries);
                } else {
                    dropped.refused.push(path);
                }
            }
            for (path, file) in asked {
                match file.await {
                    Ok(file) => dropped.files.push(disk_file(&path, file.into())),
                    Err(_) => dropped.refused.push(path),
                }
            }
            dropped
        })
}

/// From Z to A, so that a stack gives them in order.
async fn contents(folder: &FileSystemEntry) -> Result<Vec<FileSystemEntry>, JsValue> {
    let (reader, mut entries) = (folder.reader(), Vec::<FileSystemEntry>::new());
    loop {
        let some = JsFuture::from(Promise::new(&mut |ok, fail| reader.read(&ok, &fail))).await?;
        let some: Array = some.unchecked_into();
        if some.length() == 0 {
            entries.sort_by_cached_key(|entry| std::cmp::Reverse(entry.full_path()));
            return Ok(entries);
        }
        entries.extend(some.iter().map(JsCast::unchecked_into));
    }
}

//! The form in which ROCm's tools name a code object.

use alloc::string::String;

use kdscope_assembler::scan;

/// `file://PATH#offset=N&size=N`, or `memory://PID#offset=N&size=N`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CodeObjectUri {
    /// `None` for one that lay only in a process's memory.
    pub path: Option<String>,
    /// `None` for a whole file.
    pub offset: Option<u64>,
    pub size: Option<u64>,
}

impl CodeObjectUri {
    /// `None` for any other text, and for an offset or a size that is no number.
    pub fn parse(text: &str) -> Option<Self> {
        let (place, query) = text.split_once(['#', '?']).unwrap_or((text, ""));
        let ((scheme, path), query) = (place.split_once("://")?, query.to_ascii_lowercase());
        let path = match &*scheme.to_ascii_lowercase() {
            "file" => Some(
                percent_encoding::percent_decode_str(path)
                    .decode_utf8_lossy()
                    .into(),
            ),
            "memory" => None,
            _ => return None,
        };
        let number = |key: &str| {
            let value = query.split('&').find_map(|it| it.strip_prefix(key));
            value.map_or(Some(None), |it| scan::number(it).map(Some))
        };
        Some(Self {
            path,
            offset: number("offset=")?,
            size: number("size=")?,
        })
    }
}

//! One version of a file that a run has read. Stores share it for as long as the file is unchanged.

use std::cell::RefCell;
use std::rc::Rc;

use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec;

use super::file::File;

/// Deflate's quickest level.
const COMPRESSION_LEVEL: u8 = 1;

pub struct Contents(RefCell<Form>);

enum Form {
    Plain {
        bytes: Rc<[u8]>,
        decoded: Option<Decoded>,
    },
    /// An old version, which only a rewind will read again.
    Packed {
        deflated: Box<[u8]>,
        /// Only kept if decoding failed.
        decoded: Option<Decoded>,
    },
}

/// What decoding a file came to.
#[derive(Clone)]
pub(super) struct Decoded {
    /// The file as SmileBASIC sees it, or why it cannot.
    pub answer: Result<File, String>,
    /// The other files that went into it, as a tileset does into a map: the path that was asked
    /// for, and a hash of what was found there.
    pub parts: Vec<(String, Option<u64>)>,
}

impl Contents {
    pub(super) fn new(bytes: Rc<[u8]>) -> Contents {
        Contents(RefCell::new(Form::Plain { bytes, decoded: None }))
    }

    pub(super) fn bytes(&self) -> Rc<[u8]> {
        match &*self.0.borrow() {
            Form::Plain { bytes, .. } => bytes.clone(),
            Form::Packed { deflated, .. } => {
                decompress_to_vec(deflated).expect("`pack` deflated these bytes").into()
            }
        }
    }

    pub(super) fn decoded(&self) -> Option<Decoded> {
        let (Form::Plain { decoded, .. } | Form::Packed { decoded, .. }) = &*self.0.borrow();
        decoded.clone()
    }

    /// Packed contents keep no decoded file.
    pub(super) fn is_packed(&self) -> bool {
        matches!(*self.0.borrow(), Form::Packed { .. })
    }

    pub(super) fn keep_decoded(&self, new: Decoded) {
        if let Form::Plain { decoded, .. } = &mut *self.0.borrow_mut() {
            *decoded = Some(new);
        }
    }

    /// Makes it small and slow to read. It gives the same answers as before.
    pub fn pack(&self) {
        let mut form = self.0.borrow_mut();
        if let Form::Plain { bytes, decoded } = &mut *form {
            let deflated = compress_to_vec(bytes, COMPRESSION_LEVEL).into();
            let decoded = decoded.take().filter(|decoded| decoded.answer.is_err());
            *form = Form::Packed { deflated, decoded };
        }
    }

    /// The memory that its bytes take.
    pub fn size(&self) -> usize {
        match &*self.0.borrow() {
            Form::Plain { bytes, .. } => bytes.len(),
            Form::Packed { deflated, .. } => deflated.len(),
        }
    }
}

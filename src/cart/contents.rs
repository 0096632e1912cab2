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
        /// The file as SmileBASIC sees it, or why it cannot, once that has been asked for.
        decoded: Option<Result<File, String>>,
    },
    /// An old version, which only a rewind will read again.
    Packed {
        deflated: Box<[u8]>,
        /// Why decoding failed, if it did.
        error: Option<String>,
    },
}

/// How far a file has been decoded.
pub(super) enum Decoding {
    Done(Result<File, String>),
    NotYet,
    /// The contents are packed, and keep no decoded file.
    NotKept,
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

    pub(super) fn decoding(&self) -> Decoding {
        match &*self.0.borrow() {
            Form::Plain { decoded, .. } => decoded.clone().map_or(Decoding::NotYet, Decoding::Done),
            Form::Packed { error: Some(error), .. } => Decoding::Done(Err(error.clone())),
            Form::Packed { error: None, .. } => Decoding::NotKept,
        }
    }

    pub(super) fn keep_decoded(&self, answer: Result<File, String>) {
        if let Form::Plain { decoded, .. } = &mut *self.0.borrow_mut() {
            *decoded = Some(answer);
        }
    }

    /// Makes it small and slow to read. It gives the same answers as before.
    pub fn pack(&self) {
        let mut form = self.0.borrow_mut();
        if let Form::Plain { bytes, decoded } = &mut *form {
            let deflated = compress_to_vec(bytes, COMPRESSION_LEVEL).into();
            let error = decoded.take().and_then(Result::err);
            *form = Form::Packed { deflated, error };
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

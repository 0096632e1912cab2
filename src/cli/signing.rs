//! The footer that a 3DS checks: an HMAC-SHA1 whose key the user supplies.

use std::env;

use anyhow::{Result, ensure};
use hmac::{Hmac, Mac};
use sha1::Sha1;

use crate::cart::{File, Kind, container};

pub const KEY_VARIABLE: &str = "EGAO_HMAC_KEY";

/// The footer that the true key gives to the program `?1`, as [`container::write`] wraps it.
const CHECK: &[u8] =
    b"\x9e\xb1\xa6\x8f\xba\xde\x21\x88\xea\x2b\x3b\x94\x11\xac\x46\x2e\x38\x9c\xf0\x3f";

pub struct SigningKey(Vec<u8>);

impl SigningKey {
    /// `None` if the user gave none. Any key but the one that a 3DS uses is refused.
    pub fn from_environment() -> Result<Option<SigningKey>> {
        let text = env::var_os(KEY_VARIABLE).unwrap_or_default();
        let key = SigningKey(text.as_encoded_bytes().trim_ascii().into());
        if key.0.is_empty() {
            return Ok(None);
        }
        let sample = File { kind: Kind::Program, payload: b"?1\n"[..].into() };
        ensure!(
            container::write(&sample, &|bytes| key.sign(bytes)).ends_with(CHECK),
            "{KEY_VARIABLE} is not the key that a 3DS checks. That has 64 characters, some of which \
             a shell may change: mind the quoting"
        );
        Ok(Some(key))
    }

    pub fn sign(&self, bytes: &[u8]) -> [u8; 20] {
        let mac = Hmac::<Sha1>::new_from_slice(&self.0).expect("HMAC takes a key of any length");
        mac.chain_update(bytes).finalize().into_bytes().into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_footer_is_hmac_sha1() {
        // RFC 2202, case 2.
        let footer = SigningKey(b"Jefe".into()).sign(b"what do ya want for nothing?");
        let digits = footer.map(|byte| format!("{byte:02x}")).concat();
        assert_eq!(digits, "effcdf6ae5eb2fa2d27416d5f184df9c259a7c79");
    }
}

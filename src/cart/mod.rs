//! Carts and their files.

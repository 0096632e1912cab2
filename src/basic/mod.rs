//! The SmileBASIC language: text, tokens, tree, typed code and the VM that runs it.

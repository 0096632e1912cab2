//! Every builtin, declared once beside its behaviour.

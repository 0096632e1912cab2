//! Replays: the file format, the test runner and the timeline.

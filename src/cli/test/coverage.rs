//! What `--coverage` prints.

use crate::replay::coverage::{Coverage, FileCoverage};

const MOST_RANGES: usize = 30;

pub fn report(runs: impl Iterator<Item = Coverage>) -> String {
    let mut all = Coverage::default();
    for run in runs {
        all.merge(run);
    }
    let files = all.0.iter().filter(|(_, file)| !file.lines.is_empty());
    files.fold(String::from("\nLines run:\n"), |text, (name, file)| text + &describe(name, file))
}

fn describe(name: &str, file: &FileCoverage) -> String {
    let ran = file.lines.values().filter(|&&ran| ran).count();
    let all = file.lines.len();
    let mut text = format!("{:4}%  {name} ({ran} of {all})\n", ran * 100 / all);
    let unreached = file.routines.iter().filter(|(_, entered)| !**entered);
    let unreached: Vec<_> =
        unreached.map(|((line, name), _)| format!("{name} (line {line})")).collect();
    for (label, items) in
        [("DEFs never reached", unreached), ("lines not run", missed_ranges(file))]
    {
        if !items.is_empty() {
            text += &format!("       {label}: {}\n", items.join(", "));
        }
    }
    text
}

fn missed_ranges(file: &FileCoverage) -> Vec<String> {
    let lines: Vec<_> = file.lines.iter().collect();
    let missed = lines.chunk_by(|a, b| a.1 == b.1).filter(|run| !run[0].1);
    let mut ranges: Vec<_> = missed
        .map(|run| match run {
            [(first, _), .., (last, _)] => format!("{first}-{last}"),
            _ => run[0].0.to_string(),
        })
        .collect();
    if ranges.len() > MOST_RANGES {
        ranges.splice(MOST_RANGES.., ["...".to_owned()]);
    }
    ranges
}

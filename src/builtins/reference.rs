//! The help for every statement and builtin, which `egao doc` and the editor show.

use crate::basic::Entry;

/// What the language itself provides: the words, the forms and a help line.
const STATEMENTS: &[(&str, &str, &str)] = &[
    (
        "VAR DIM",
        "VAR name[=value],... | DIM name[size,...] | VAR(name$)",
        "Declares variables and arrays. As a function, finds a variable by its name.",
    ),
    (
        "IF THEN ELSEIF ELSE ENDIF",
        "IF test THEN ... [ELSEIF test THEN ...] [ELSE ...] [ENDIF] | IF test GOTO @label",
        "Chooses. ENDIF is needed when the IF takes several lines.",
    ),
    (
        "FOR TO STEP NEXT",
        "FOR counter=first TO last [STEP step] ... NEXT",
        "Counts. The last value and the step are worked out again on each pass.",
    ),
    ("WHILE WEND", "WHILE test ... WEND", "Repeats while the test holds."),
    ("REPEAT UNTIL", "REPEAT ... UNTIL test", "Repeats until the test holds, at least once."),
    ("BREAK CONTINUE", "BREAK | CONTINUE", "Leaves the innermost loop, or starts its next pass."),
    (
        "GOTO GOSUB ON",
        "GOTO @label | GOSUB @label | ON n GOTO @label,... | ON n GOSUB @label,...",
        "Jumps, or calls code that ends in RETURN. ON counts its labels from 0.",
    ),
    (
        "DEF COMMON OUT",
        "[COMMON] DEF name [a,...] [OUT r,...] ... END | [COMMON] DEF name([a,...]) ... END",
        "Defines a command or a function. Every slot sees a COMMON one.",
    ),
    ("RETURN", "RETURN [value]", "Returns from a GOSUB or a DEF."),
    (
        "CALL",
        "CALL name$[,a,...] [OUT r,...] | CALL(name$[,a,...]) | CALL SPRITE | CALL BG",
        "Calls by a computed name, or runs the callbacks of SPFUNC or BGFUNC.",
    ),
    (
        "DATA READ RESTORE",
        "DATA value,... | READ variable,... | RESTORE @label",
        "Keeps constants in the program, reads the next ones, and chooses where to read.",
    ),
    (
        "INC DEC",
        "INC variable[,amount] | DEC variable[,amount]",
        "Adds or subtracts (1). INC also appends to a string.",
    ),
    ("SWAP", "SWAP a,b", "Exchanges two variables."),
    (
        "AND OR XOR NOT DIV MOD",
        "a AND b | a OR b | a XOR b | NOT a | a DIV b | a MOD b",
        "Integer operators. For logic that stops early, use &&, || and !.",
    ),
    (
        "OPTION STRICT DEFINT",
        "OPTION STRICT | OPTION DEFINT",
        "Requires variables to be declared; makes variables with no suffix Integers.",
    ),
    (
        "USE EXEC",
        "USE slot | EXEC slot | EXEC file$",
        "Compiles the program in a slot; EXEC also runs it.",
    ),
    ("END STOP", "END | STOP", "Ends the program or a DEF; STOP pauses the program."),
    ("TRUE FALSE", "TRUE | FALSE", "1 and 0."),
    ("REM", "REM text | ' text", "A comment."),
    (
        "INCLUDE",
        "'#INCLUDE \"name.prg\"",
        "Inserts a file once, from the cart's folder or the bundled libraries.",
    ),
];

/// One item of the reference.
pub struct Topic {
    pub group: &'static str,
    /// The words that it explains, separated by spaces.
    pub names: &'static str,
    pub forms: Vec<&'static str>,
    pub help: &'static str,
}

/// In the order of their groups, and by name within each.
pub fn topics() -> Vec<Topic> {
    let catalog = &super::table().catalog;
    let statements = STATEMENTS.iter().map(|&(names, forms, help)| Topic {
        group: "The language",
        names,
        forms: forms.split(" | ").collect(),
        help,
    });
    let mut entries: Vec<&Entry> = catalog.entries().iter().collect();
    entries.sort_by_cached_key(|entry| {
        (catalog.entries().iter().position(|first| first.group == entry.group), entry.name)
    });
    let builtins = entries.into_iter().map(|entry| Topic {
        group: entry.group,
        names: entry.name,
        forms: entry.forms().collect(),
        help: entry.declaration.help,
    });
    statements.chain(builtins).collect()
}

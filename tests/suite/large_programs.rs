//! Programs too large to write out: they run, or fail with a BASIC error.

use crate::programs::{outcome, run};

fn numbered(count: usize, each: impl Fn(usize) -> String) -> String {
    (0..count).map(each).collect()
}

#[test]
fn deep_expressions_are_an_error_and_not_a_crash() {
    for (open, close) in
        [("(", ")"), ("-", ""), ("ABS(", ")"), ("A$[", "]"), ("1+(", ")"), ("", "[0]")]
    {
        let got = outcome(&run(&format!("?{}A${}", open.repeat(50_000), close.repeat(50_000))));
        assert!(got.starts_with("error 5 on line 1"), "{open}: {got}");
    }
    assert_eq!(
        outcome(&run(&format!(
            "DEF F(X):RETURN X+1:END ?{}0{}",
            "F(".repeat(190),
            ")".repeat(190)
        ))),
        "190"
    );
}

#[test]
fn blocks_nest_to_any_depth() {
    let program = format!(
        "{}?7\n{}",
        "IF 1 THEN\nREPEAT\n".repeat(20_000),
        "UNTIL 1\nENDIF\n".repeat(20_000)
    );
    assert_eq!(outcome(&run(&program)), "7");
}

#[test]
fn a_sum_may_be_as_long_as_a_line() {
    assert_eq!(outcome(&run(&format!("A=1:?A{}", "+A".repeat(99_999)))), "100000");
}

#[test]
fn variables_and_constants_may_outnumber_the_registers() {
    let assignments = numbered(20_000, |n| format!("V{n}={n}.5\n"));
    let program = format!(
        "{assignments}DIM LAST%[2]:FOR I=0 TO 1:INC V19999,I:LAST%[I]=V19999:NEXT:?V3+V19998;\" \";LAST%[1]"
    );
    assert_eq!(outcome(&run(&program)), "20002 20000");
}

#[test]
fn a_def_with_more_locals_than_the_stack_holds_fails_when_called() {
    let program = format!("DEF F\n{}END\n?1:F", numbered(17_000, |n| format!("V{n}=1\n")));
    assert!(outcome(&run(&program)).starts_with("1\nerror 5"));
}

#[test]
fn a_long_chain_of_functions_compiles_without_deep_recursion() {
    let program = numbered(5000, |n| format!("DEF F{n}(X):RETURN F{}(X)+1:END\n", n + 1));
    assert_eq!(outcome(&run(&format!("{program}DEF F5000(X):RETURN X:END ?F0(1)"))), "5001");
}

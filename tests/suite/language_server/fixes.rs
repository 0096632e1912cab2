//! Quick fixes, and the advice for other languages' habits.

use super::editor::Editor;
use crate::sandbox::Sandbox;

/// Each text, and what the first fix in its last line makes of it. `|` ends a line.
const FIXES: &[(&str, &str)] = &[
    ("a += 2", "INC a,2"),
    ("DIM A[3]|IF 1 THEN A[1+1]-=2", "DIM A[3]|IF 1 THEN DEC A[1+1],2"),
    ("A*=1+2:?A", "A=A*(1+2):?A"),
    ("A/=2 'half", "A=A/2 'half"),
    ("A++", "INC A"),
    ("A--", "DEC A"),
    ("IF 1<>2 THEN ?", "IF 1!=2 THEN ?"),
    ("IF 1~=2 THEN ?", "IF 1!=2 THEN ?"),
    ("?\"😀\";7 % 2", "?\"😀\";7 MOD 2"),
    ("A=7|IF A%2==0 THEN ?", "A=7|IF A MOD 2==0 THEN ?"),
    ("A=7:B=2|C=A%B", "A=7:B=2|C=A MOD B"),
    ("CONST SPEED=2", "VAR SPEED=2"),
    ("LET A=2", "A=2"),
    ("local a=2", "VAR a=2"),
    ("IF 1 THEN|END IF", "IF 1 THEN|ENDIF"),
    ("WHILE 1|end while", "WHILE 1|WEND"),
    ("DEF F|END FUNCTION", "DEF F|END"),
    ("// note", "' note"),
    ("A=1 // a note", "A=1 ' a note"),
    ("A=7//number of lives", "A=7'number of lives"),
    ("CLS//clear", "CLS'clear"),
    ("?7//2", "?7 DIV 2"),
    ("X=7|?X% 3", "X=7|?X MOD 3"),
    ("N=2|?MAINCNT%(N+1)", "N=2|?MAINCNT MOD (N+1)"),
    ("DIM A[2]|INC A(1)", "DIM A[2]|INC A[1]"),
    ("DIM A[2]|INPUT A(1)", "DIM A[2]|INPUT A[1]"),
    ("DIM A[2]|SPOFS 0 OUT A(1),A[0]", "DIM A[2]|SPOFS 0 OUT A[1],A[0]"),
    ("X=7:W=2|X=X%W+1", "X=7:W=2|X=X MOD W+1"),
    ("I=7:DIM A[2]|I=I%LEN(A)", "I=7:DIM A[2]|I=I MOD LEN(A)"),
    ("X=7:W=2|X=X%(W+1)", "X=7:W=2|X=X MOD (W+1)"),
    ("DEF FIRST(A):RETURN A(0):END", "DEF FIRST(A):RETURN A[0]:END"),
    ("-- note", "' note"),
    ("A=1 # note", "A=1 ' note"),
    ("?\"a\"..\"b\"", "?\"a\"+\"b\""),
    ("LOCATE(1,ABS(2)):?", "LOCATE 1,ABS(2):?"),
    ("IF 1 THEN CLS()", "IF 1 THEN CLS"),
    ("WHILE TRUE DO:WEND", "WHILE TRUE:WEND"),
    ("DIM A(9)", "DIM A[9]"),
    ("DIM A[9]|A(ABS(1))=2", "DIM A[9]|A[ABS(1)]=2"),
    ("DIM A[9]|?A(1)", "DIM A[9]|?A[1]"),
    ("A=1|IF A=1 THEN ?", "A=1|IF A==1 THEN ?"),
    ("LOCAET 1,2", "LOCATE 1,2"),
    ("GCLS #YELOW", "GCLS #YELLOW"),
    ("@TITLE|GOTO @TITEL", "@TITLE|GOTO @TITLE"),
    ("OPTION STRICT|VAR SCORE=1|?SCOER", "OPTION STRICT|VAR SCORE=1|?SCORE"),
    ("OPTION STRICT| LIVES=3", "OPTION STRICT| VAR LIVES=3"),
    ("OPTION STRICT| INC Z", "OPTION STRICT| VAR Z:INC Z"),
    ("OPTION STRICT|for i=0 TO 1:NEXT", "OPTION STRICT|VAR i:for i=0 TO 1:NEXT"),
    ("A=1|IF NOT A>2 && A THEN ?", "A=1|IF !(A>2) && A THEN ?"),
    ("VAR SCORE:?SCORE|INC SCOER", "VAR SCORE:?SCORE|INC SCORE"),
    ("PRINT “HI”", "PRINT \"HI\""),
    ("SCORE=1|?SCOER", "SCORE=1|?SCORE"),
    ("A=1|IF NOT A THEN ?", "A=1|IF !A THEN ?"),
];

#[test]
fn each_fix_leaves_a_program_without_problems() {
    let mut editor = Editor::with(&[]);
    let mut mend = |broken: &str, line: usize, mended: &str| {
        editor.set_text("main.prg", &broken.replace('|', "\r\n"));
        let actions = editor.ask("codeAction", "main.prg", line, 0);
        assert!(actions[0].is_object(), "{broken} has no fix");
        let text = editor.edited(&actions[0]["edit"]).remove("main.prg").unwrap();
        assert_eq!(text.replace("\r\n", "|"), mended);
        editor.set_text("main.prg", &text);
        assert_eq!(editor.problems("main.prg"), [""; 0], "{mended}");
    };
    for (broken, mended) in FIXES {
        mend(broken, broken.matches('|').count(), mended);
    }
    mend("FUNCTION F(A)|RETURN A+1|END", 0, "DEF F(A)|RETURN A+1|END");
    mend("IF 1 THEN|ELIF 2 THEN|ENDIF", 1, "IF 1 THEN|ELSEIF 2 THEN|ENDIF");
    let ball = "'#INCLUDE \"sprite_objects\"|B=SP_NEWCLASS(\"BALL\",1)|DEF UPDATE_BALL_C S|END";
    mend(&ball.replace("_BALL", "_BAL"), 2, ball);
}

#[test]
fn two_slashes_that_may_be_a_division_or_a_comment_get_no_fix() {
    let mut editor = Editor::with(&[]);
    for text in ["X=7:Y=X // 2", "X=7:Y=X//W", "X=7:Y=X // 2 // half of it", "X=7:Y=(X+1) //(W*2)"]
    {
        editor.set_text("main.prg", text);
        assert_eq!(editor.ask("codeAction", "main.prg", 0, 0), serde_json::json!([]), "{text}");
    }
}

#[test]
fn a_run_and_check_both_say_what_to_write() {
    for (program, advice) in [
        ("SCORE+=2*5", "write `INC SCORE,2*5`"),
        ("FUNCTION F(X)\n RETURN X*2\nEND\n?F(2)", "a function starts with `DEF`"),
        ("SUB GREET(X)\n ?X\nEND\nGREET 1", "a command starts with `DEF`"),
        ("A=5:B=2:X=A%B", "write `A MOD B`"),
        ("OPTION STRICT\nVAR F=5\nIF F%2==0 THEN ?1", "write `A MOD B`"),
        ("?7//2", "write `A DIV B`"),
        ("X=7:Y=X // 2", "write `A DIV B`; a comment starts with `'`"),
        ("CONST #SPEED=3", "declare a variable with `VAR`"),
        ("CONST X AS INTEGER=3", "as in `VAR A%`"),
        ("Dim name As String = \"a\"", "as in `VAR A%`"),
        ("DIM A[2]:A(1)+=2", "an array takes square brackets"),
        ("A+=1 // x", "write `INC A,1`"),
        ("IF 1 THEN ?1 END IF", "write `ENDIF`"),
        ("A=1 -- a long note", "a comment starts with `'`"),
        ("IF A=1 THEN ?", "not `=`; to compare, write `==`"),
        ("DIM A[2]:?A(1)", "an array takes square brackets"),
        ("LOCATE(1,2)", "write `LOCATE 1,2`"),
        ("print(\"a\",1)", "write `PRINT \"a\",1`"),
        ("A$=\"a\" .. \"b\"", "to join strings, write `+`"),
        ("# a note", "a comment starts with `'`"),
        ("for i in range(3):", "`FOR I=0 TO LEN(A)-1`"),
        ("for i,v in ipairs(a) do", "`FOR I=0 TO LEN(A)-1`"),
        ("A=[1,2]", "make an array with `DIM A[0]`"),
        ("A={1,2}", "make an array with `DIM A[0]`"),
        ("WHILE 1\nIF 1 THEN\n?1\nEND\nWEND", "closed first, with `ENDIF`"),
        ("?2**3", "for a power, use POW(x,y)"),
        ("IF 1 THEN\n?1\nEND", "an IF ends with `ENDIF`"),
        ("WHILE 1 DO\nWEND", "a WHILE has no `DO`"),
        ("while 1 do\nend", "and ends with `WEND`"),
        ("FOR I=1 TO 2 DO\nEND", "and ends with `NEXT`"),
        ("IF 1 THEN\nELSE IF 2 THEN\nENDIF", "`ELSE IF` on line 2 opens a second IF"),
        ("WHILE 1\nIF 1 THEN\nELSE IF 2 THEN\nENDIF\nWEND", "`ELSE IF` on line 3"),
        ("IF 1 THEN\nELSE IF 2 THEN ?\nELSE\nENDIF", "`ELSE IF` on line 2"),
    ] {
        let sandbox = Sandbox::with(&[("main.prg", program)]);
        sandbox.egao("run main.prg --headless").says(1, &[advice]);
        sandbox.egao("check main.prg --strict").says(1, &[advice]);
    }
}

#[test]
fn sharing_an_array_with_a_plain_variable_gets_advice() {
    let sandbox = Sandbox::with(&[("a.prg", "DIM A[2]:B=A"), ("b.prg", "DIM A$[2]:VAR B$=A$")]);
    sandbox.egao("run a.prg --headless").says(1, &["first make the variable one with `DIM B[0]`"]);
    sandbox.egao("run b.prg --headless").says(1, &["`DIM B$[0]`"]);
}

#[test]
fn a_mistake_that_only_looks_like_a_habit_gets_no_advice() {
    for (program, cause) in [
        ("WHILE 1+DO", "is never closed\n"),
        ("IF 1 THEN\nELSE\nIF 2 THEN\nENDIF", "is never closed\n"),
        ("LOCATE(1,2),3", "not `,`\n"),
        ("FOR I=0 TO N%STEP )", "not `)`\n"),
        ("DIM A%[2]:?A%(1)", "as in `A[1]`\n"),
        ("?DICE%()", "named DICE%\n"),
        ("?CLAMP%(1,2,3)", "named CLAMP%\n"),
        ("#SPEED=2", "not `#SPEED`\n"),
    ] {
        Sandbox::with(&[("main.prg", program)]).egao("run main.prg --headless").says(1, &[cause]);
    }
}

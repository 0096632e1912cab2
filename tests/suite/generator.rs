//! Makes random BASIC programs that mix every type, call and jump, and that mostly run without an error.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

const FUNCTIONS: usize = 3;

const PRELUDE: &str = r#"VAR I%=3,J%=-7,R=1.5,Q#=-2,S$="AB",T$="XYZ",GUARD%,AT#=2.5,AT%=1
DIM N%[6],F[6],G[6],M%[3,4],P[3,4],W$[4],DOWN%[1],DOWN#[3]
FILL DOWN%,-1:FILL DOWN#,-1.5
DATA 1,2.5,-3,40,5,6,7,8
@ITEMS:DATA 9,8.25,7,6
"#;

/// Routines that hold values of any type, recurse, and wait in the middle of an expression.
const LIBRARY: &str = r#"DEF SAME(X):RETURN X:END
DEF TWICE(X):X=X+X:RETURN X:END
DEF SLOW(X):VSYNC:RETURN X:END
DEF DEEP(N,X)
 IF N<=0 THEN RETURN SLOW(X)
 RETURN X+DEEP(N-1,X/2)
END
DEF COUNT(N)
 IF N<1 THEN RETURN 0
 RETURN COUNT(N-1)+1
END
DEF PAIR A,B OUT X,Y:X=B:Y=A:Y=Y+B:END
DEF FIRST(A):RETURN A[0]:END
DEF MADE(WHOLE)
 DIM X%[6],X#[6]
 FILL X%,2147483647:FILL X#,0.5
 IF WHOLE THEN RETURN X% ELSE RETURN X#
END
DEF MEDDLE()
 INC I%:R=R/2+1:S$=LEFT$(T$+S$,5)
 RETURN 1
END
"#;

pub struct Generator {
    rng: Xoshiro256PlusPlus,
    /// The numbered function being written, which may call only those before it.
    function: Option<usize>,
    loops: usize,
}

/// A program of loops over long lists, whose bodies are mostly one store or one test, and of
/// comparisons that AND and OR join.
pub fn list_program(seed: u64) -> String {
    let mut generator = Generator::new(seed);
    let loops: String = (0..12).map(|_| generator.list_loop()).collect();
    format!("{PRELUDE}DIM LONG%[900],LONG#[900]:PASS=1\n{loops}END\n{LIBRARY}")
}

pub fn program(seed: u64) -> String {
    let mut generator = Generator::new(seed);
    let option = generator.pick(&["", "OPTION DEFINT\n"]);
    let main = generator.block(3, 12);
    let subroutine = generator.simple_statement();
    let mut text = format!(
        "{option}{PRELUDE}FOR PASS=1 TO 6\n{main}NEXT\nEND\n@SUB:{subroutine}:RETURN\n@OTHER:DEC J%:RETURN\n{LIBRARY}"
    );
    for index in 0..FUNCTIONS {
        generator.function = Some(index);
        let (body, result) = (generator.block(1, 3), generator.number(2));
        text += &format!("DEF FN{index}(A,B)\nVAR L%=2,L$=\"L\"\n{body}RETURN {result}\nEND\n");
    }
    text
}

impl Generator {
    fn new(seed: u64) -> Generator {
        Generator { rng: Xoshiro256PlusPlus::seed_from_u64(seed), function: None, loops: 0 }
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices.choose(&mut self.rng).unwrap()
    }

    /// Picks a form, and fills in each `~`: a number, string, small subscript, numeric or string target, operator or comparison.
    fn fill(&mut self, forms: &[&'static str], depth: usize) -> String {
        let mut parts = self.pick(forms).split('~');
        let mut text = parts.next().unwrap().to_owned();
        for part in parts {
            text += &match &part[..1] {
                "n" => self.number(depth),
                "s" => self.string(depth),
                "i" => self.subscript(depth),
                "v" => self.target(depth),
                "t" => self.fill(&["S$", "T$", "W$[~i]"], depth),
                "o" => self
                    .pick(&["+", "-", "*", "+", "-", " AND ", " OR ", " XOR ", "<<", ">>"])
                    .into(),
                "c" => self.pick(&["==", "!=", "<", "<=", ">", ">="]).into(),
                other => unreachable!("{other}"),
            };
            text += &part[1..];
        }
        text
    }

    fn variable(&mut self) -> &'static str {
        let locals = if self.function.is_some() { 7 } else { 4 };
        self.pick(&["I%", "J%", "R", "Q#", "A", "B", "L%"][..locals])
    }

    fn target(&mut self, depth: usize) -> String {
        match self.rng.random_range(0..8) {
            0..4 => self.variable().into(),
            _ => self.fill(
                &[
                    "N%[~i]",
                    "F[~i]",
                    "G[~i]",
                    "M%[~i,~i]",
                    "P[~i,~i]",
                    "VAR(\"R\")",
                    "F[PASS-1]",
                    "N%[PASS+-1]",
                    "G[AT%+AT#]",
                    "N%[AT#+AT%]",
                ],
                depth,
            ),
        }
    }

    fn subscript(&mut self, depth: usize) -> String {
        let forms =
            ["0", "2", "1.9", "GUARD%+1", "PASS/3", "AT#", "AT%", "ABS(~n MOD 3)", "(~n) AND 1"];
        self.fill(&forms[..if depth == 0 { 7 } else { 9 }], depth.saturating_sub(1))
    }

    fn number(&mut self, depth: usize) -> String {
        if depth == 0 || self.rng.random_ratio(1, 5) {
            return match self.rng.random_range(0..3) {
                0 => self.pick(&["0", "1", "2", "-3", "7", "0.5", "-2.25", "1000", "3#"]).into(),
                _ => self.target(0),
            };
        }
        let callable = self.function.unwrap_or(FUNCTIONS);
        if callable > 0 && self.rng.random_ratio(1, 12) {
            return format!(
                "FN{}{}",
                self.rng.random_range(0..callable),
                self.fill(&["(~n,~n)"], depth - 1)
            );
        }
        let forms = [
            "(~n~o~n)",
            "(~n~o~n~o~n)",
            "(~n+~n*~n)",
            "(~n-~n*~n)",
            "(~n*~n+~n)",
            "(~n/(ABS(~n)+0.5))",
            "(~n/4)",
            "(~n MOD 7)",
            "(~n DIV -3)",
            "(~n~c~n)",
            "(~s~c~s)",
            "(~s==\"AB\")",
            "(~n&&~n)",
            "(~n||~n&&~n)",
            "(-~n)",
            "(NOT ~n)",
            "(!~n)",
            "~v",
            "ABS(~n)",
            "FLOOR(~n)",
            "SQR(ABS(~n))",
            "SIN(~n)",
            "MIN(~n,~n)",
            "LEN(~s)",
            "ASC(~s+\"!\")",
            "SAME(~n)",
            "TWICE(~n)",
            "SLOW(~n)",
            "DEEP(2,~n)",
            "COUNT(~i)",
            "FIRST(N%)",
            "FIRST(F)",
            "MEDDLE()",
            "CALL(\"TWICE\",~n)",
            "RND(9)",
            "(FREEMEM MOD 999)",
            "(MILLISEC MOD 99)",
        ];
        self.fill(&forms, depth - 1)
    }

    fn string(&mut self, depth: usize) -> String {
        let forms = [
            "\"AB\"",
            "\"\"",
            "S$",
            "T$",
            "W$[1]",
            "(~s+~s)",
            "LEFT$(~s,3)",
            "STR$(~n)",
            "MID$(~s,~n MOD 4,~i)",
            "CHR$(65+~i)",
            "SAME(~s)",
            "SLOW(~s)",
            "(~s*2)",
            "(~s+\"?\")[0]",
        ];
        self.fill(&forms[..if depth == 0 { 5 } else { forms.len() }], depth.saturating_sub(1))
    }

    fn simple_statement(&mut self) -> String {
        let forms = [
            "~v=~n MOD 1000",
            "~v=~n MOD 1000",
            "R=~n:R=R MOD 99+0.25",
            "I%=I%*65599+(~n AND 255):I%=I% MOD 9999",
            "INC ~v,~n MOD 9",
            "DEC ~v",
            "SWAP ~v,~v",
            "SWAP F[~i],F[~i]:SWAP N%[~i],N%[~i]",
            "DEC G[AT#],~n*0.001",
            "~t=LEFT$(~s,9)",
            "S$=S$+~s+~s:S$=RIGHT$(S$,6)",
            "INC T$,~s:T$=RIGHT$(T$,4)",
            "SWAP ~t,~t",
            "PUSH S$,\"P\":S$[0]=LEFT$(~s,2)",
            "?~n;~s;",
            "?~n,",
            "PAIR ~n MOD 9,~n MOD 9 OUT ~v,~v",
            "PAIR ~s,~s OUT ,T$:T$=LEFT$(T$,5)",
            "RESTORE @ITEMS:READ ~v,~v",
            "SWAP F,G",
            "VSYNC",
            "COPY F,N%",
            "SORT F,N%",
            "FOR K=1 TO 900:NEXT",
        ];
        self.fill(&forms, 3)
    }

    fn list_loop(&mut self) -> String {
        let heads = [
            "0 TO 899",
            "~i TO 900-AT%",
            "0 TO AT%*800",
            "~i TO 900-AT#",
            "0.5 TO 700 STEP AT#",
            "~i TO 899 STEP GUARD%+7",
            "899 TO 0 STEP -AT%",
            "899 TO 0 STEP -3",
            "850 TO 899+(~i>2)",
            "880 TO 905 STEP 13",
        ];
        let bodies = [
            "ITEM=~i",
            "ITEM=K",
            "F[AT%*2+~i]=K*AT#-N%[AT#*1+~i]:INC N%[AT%*2+1],K-AT#:SEEN=SEEN+F[AT%*~i+2]",
            "IF ITEM THEN INC SEEN,K",
            "IF ITEM~cAT% THEN CONTINUE\nINC SEEN,K:ITEM=~i",
            "IF ITEM~cK THEN INC SEEN",
            "IF ITEM~c~i AND K~c400 THEN INC SEEN,K",
            "IF K~c~v OR ITEM~c~i AND ~v+1~c2 THEN CONTINUE\nINC SEEN",
            "IF (S$~c\"AB\" OR K<9) AND S$~c~i AND F[K MOD 6]~c~v THEN INC SEEN",
        ];
        let item = self.pick(&["LONG%[K]", "LONG#[K]"]);
        let counter = self.pick(&["K%", "K#"]);
        let (head, body) = (self.fill(&heads, 0), self.fill(&bodies, 0));
        let text = format!("FOR K={head}\n{body}\nNEXT:INC SUM,K+LONG%[450]+LONG#[451]\n");
        text.replace("ITEM", item).replace('K', counter)
    }

    fn block(&mut self, depth: usize, most: usize) -> String {
        (0..self.rng.random_range(1..=most)).map(|_| self.statement(depth) + "\n").collect()
    }

    fn statement(&mut self, depth: usize) -> String {
        let condition = self.number(2);
        match self.rng.random_range(0..if depth == 0 { 12 } else { 20 }) {
            0 if self.loops > 0 => {
                format!("IF {condition} THEN {}", self.pick(&["BREAK", "CONTINUE"]))
            }
            1 if self.function.is_none() => {
                self.fill(&["GOSUB @SUB", "ON ~i GOSUB @OTHER,@SUB", "GOSUB \"@\"+\"OTHER\""], 1)
            }
            2 if self.rng.random_ratio(1, 4) => self.fill(
                &[
                    "G=MADE(~n):G[0]=G[1]+1",
                    "VAR(\"F\")=MADE(~n):FILL F,1",
                    "~v=~n",
                    "?~n/~n;F[~n]",
                ],
                1,
            ),
            0..12 => self.simple_statement(),
            12..15 => format!(
                "IF {condition} THEN\n{}ELSEIF {} THEN\n{}ELSE\n{}ENDIF",
                self.block(depth - 1, 2),
                self.number(1),
                self.block(depth - 1, 2),
                self.block(0, 1)
            ),
            _ => {
                let counter = format!("C{depth}{}", self.pick(&["%", "#"]));
                let (head, foot) = *[
                    ("FOR ~C=0 TO 2", "NEXT"),
                    ("FOR ~C=3 TO ~l STEP ~d", "NEXT"),
                    ("FOR ~C=3 TO ~l STEP ~d", "NEXT"),
                    ("FOR ~C=0 TO 3-(~i)", "NEXT"),
                    ("FOR ~C=3 TO ~i STEP -1", "NEXT"),
                    ("FOR ~C=1 TO 2.5 STEP ~i+1", "NEXT"),
                    ("~C=0:WHILE ~C<2:INC ~C", "WEND"),
                    ("~C=0:REPEAT:INC ~C", "UNTIL ~C>1"),
                ]
                .choose(&mut self.rng)
                .unwrap();
                let limit = self.pick(&["1", "0.5", "AT#-2", "SAME(0)"]);
                let down = self.pick(&[
                    "AT#-4",
                    "AT#*-0.5",
                    "AT#+-4",
                    "-AT# MOD 3",
                    "DOWN%[0]",
                    "DOWN#[AT#]",
                ]);
                let head = head.replace("~C", &counter).replace("~i", &self.subscript(2));
                let head = head.replace("~l", limit).replace("~d", down);
                self.loops += 1;
                let body = self.block(depth - 1, 3);
                self.loops -= 1;
                format!("{head}\n{body}{}", foot.replace("~C", &counter))
            }
        }
    }
}

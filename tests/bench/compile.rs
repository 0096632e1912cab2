//! How long it takes to parse a program and compile all of it.

use egao::cart::Cart;
use egao::chips::input::Input;
use egao::machine::{Machine, Setup, Status};

use super::best_seconds;

type Piece = fn(usize) -> String;

/// Each style makes its numbered piece. Every piece runs, since a DEF is compiled when first called.
const STYLES: [(&str, Piece); 4] = [
    ("DEFs", |n| {
        format!(
            "DEF F{n}(A,B)\n VAR I,S\n FOR I=0 TO 2:IF A>I && B THEN S=S+A*I-{n}\n NEXT\n RETURN S\nEND\nT=F{n}(T MOD 9,1)\n"
        )
    }),
    ("labels", |n| {
        format!(
            "@L{n}:X=(X+{n}) MOD 97:S$=STR$(X)+\"!\"\nIF X<0 THEN GOSUB @L{n} ELSE Y=Y+LEN(S$)\n"
        )
    }),
    ("one line", |n| format!("V{}=V{}+1:", n % 5000, n % 777)),
    ("DATA", |n| format!("DATA {n},-1.5,&HFF,\"TEXT\",7,0,12\n")),
];

pub fn run() {
    for (style, piece) in STYLES {
        let milliseconds = [100_000, 1_000_000].map(|size| {
            let mut text = String::new();
            for piece in (0..).map(piece) {
                if text.len() + piece.len() > size {
                    break;
                }
                text += &piece;
            }
            let cart = Cart::from_text(&text);
            1e3 * best_seconds(5, || {
                let mut machine = Machine::new(&cart, &Setup::default());
                while machine.is_running() {
                    machine.step(&Input::default());
                }
                assert!(matches!(machine.status(), Status::Ended));
            })
        });
        println!(
            "compile: {style:8} 100,000 characters in {:.1} ms, a million in {:.0} ms",
            milliseconds[0], milliseconds[1]
        );
    }
}

//! The `egao` command as people run it.

mod archives;
mod errors;
mod expectations;
mod failures;
mod missing_files;
mod pasted;
mod recording;
mod run;
mod safety;
mod saves;
mod slots;
mod speeds;
mod testing;
mod tools;
mod transfer;
mod twins;

use crate::sandbox::Sandbox;

/// A box that the pad moves. It beeps at each press of A, which scores.
const GAME: &str = "\
SPEED=2:X=100
WHILE 1
 MOVE
 IF BUTTON(2) AND #A THEN INC SCORE,10:BEEP 7
 GCLS:GFILL X,100,X+9,109,#RED
 LOCATE 0,0:PRINT \"SCORE \";SCORE
 PAUSE
WEND
DEF MOVE
 IF BUTTON() AND #RIGHT THEN INC X,SPEED
END
DEF PAUSE
 VSYNC
END
DEF UNUSED
 PRINT 1
END
";

/// A PNG of one pixel.
fn png(colour: u32) -> Vec<u8> {
    egao::Picture { width: 1, height: 1, pixels: vec![colour] }.to_png()
}

/// A replay of `game.prg`. The first of its `lines` is line 3.
fn replay(lines: &str) -> String {
    format!("egao-replay 1\ncart game.prg\n{lines}\n")
}

/// [`GAME`], and `play.replay`, recorded: it scores at 10, and moves during its third second.
fn recorded() -> Sandbox {
    let inputs = replay("10 buttons A\n11 buttons\n130 buttons RIGHT\n140 buttons\n199 end");
    let sandbox = Sandbox::with(&[("game.prg", GAME), ("inputs.txt", &inputs)]);
    sandbox.egao("run game.prg --headless --replay inputs.txt --record play.replay").says(0, &[]);
    sandbox
}

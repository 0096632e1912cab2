//! A cart played by a session on the in-memory platform, with no studio.

use std::path::Path;
use std::rc::Rc;

use egao::platform::memory::{MemoryPlatform, MemoryStorage};
use egao::platform::{Key, Platform};
use egao::project::Project;
use egao::session::{
    Control, Direction, EditOutcome, Pacer, Session, SessionEvent, TransportCommand,
};

const GAME: &str = "POINTS=1
IF CHKFILE(\"TXT:BEST\") THEN SCORE=VAL(LOAD(\"TXT:BEST\",0))
BGMPLAY 0
WHILE 1
 IF BUTTON(2) AND #A THEN INC SCORE,POINTS:SAVE \"TXT:BEST\",STR$(SCORE):?\"score \";SCORE
 BACKCOLOR RGB(SCORE,0,0)
 VSYNC
WEND";

struct Player {
    platform: Rc<MemoryPlatform>,
    session: Session,
    pacer: Pacer,
}

impl Player {
    fn start(platform: &Rc<MemoryPlatform>) -> Self {
        let session = Session::new(Project::open(platform.clone(), Path::new("game")).unwrap());
        Self { platform: platform.clone(), session, pacer: Pacer::new(platform.clone()) }
    }

    fn ticks(&mut self, count: u32) {
        for _ in 0..count {
            self.platform.advance(self.pacer.next_tick().saturating_sub(self.platform.elapsed()));
            for deadline in self.pacer.due_ticks() {
                self.session.tick(&deadline);
            }
        }
    }

    fn tap_a(&mut self) {
        self.session.press(Key::Z, Control::A);
        self.session.release(Key::Z);
        self.ticks(10);
    }

    fn score(&self) -> String {
        self.session.evaluate("SCORE").unwrap()
    }
}

#[test]
fn a_session_plays_saves_takes_an_edit_and_rewinds() {
    let platform = MemoryPlatform::new(Rc::new(MemoryStorage::default()), "/games");
    let program = Path::new("/games/game.prg");
    platform.storage().write(program, GAME.as_bytes()).unwrap();
    let mut player = Player::start(&platform);
    player.ticks(10);
    player.tap_a();
    assert_eq!((player.session.frame(), &*player.score()), (20, "1"));
    assert_eq!(*platform.printed.borrow(), "score 1\n");
    assert_eq!(platform.gain.get(), Some(1.0));

    platform.storage().write(program, GAME.replace("POINTS=1", "POINTS=100").as_bytes()).unwrap();
    player.ticks(10);
    let is_applied =
        |event: &SessionEvent| matches!(event, SessionEvent::Edit(EditOutcome::Applied { .. }));
    assert!(player.session.take_events().iter().any(is_applied));
    player.tap_a();
    assert_eq!(player.session.picture().pixels.last(), Some(&(101 << 16)));

    player.session.control(TransportCommand::Wind(Direction::Backward));
    player.ticks(15);
    player.session.control(TransportCommand::StopWinding);
    assert_eq!(player.score(), "1");

    let mut next_day = Player::start(&platform);
    next_day.ticks(5);
    assert_eq!(next_day.score(), "101");
}

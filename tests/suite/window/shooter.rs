//! The shooter in a real window: played, and then changed while it is played.

use egao::chips::picture::Picture;

use super::screen::Screen;

/// From the prompt and back to it, with these keys held until the condition is true.
fn play_until(screen: &mut Screen, keys: &str, condition: &str) {
    screen.until(|screen| {
        screen.xdotool(&format!("key Escape keydown {keys} sleep 0.5 keyup {keys} key Escape"));
        screen.ask([condition]) == [1]
    });
}

fn start(screen: &mut Screen, cart: &str) {
    screen.start(&format!("run {cart} --print --seed 7"));
    screen.keys("Escape");
    play_until(screen, "z", "CLOCK>0");
    // However slowly this machine types, the game must not end under the test.
    screen.type_text("LIVES=99\n");
}

fn times_applied(screen: &Screen) -> usize {
    (screen.read("../stdout") + &screen.read("../stderr")).matches("Applied").count()
}

#[test]
fn the_shooter_is_played_with_real_keys() {
    let mut screen = Screen::new();
    start(&mut screen, "shooter");
    play_until(&mut screen, "Left", "SHIP_X>0 && SHIP_X<150");
    play_until(&mut screen, "z", "SCORE>0");
    screen.keys("F12");
    screen.until_said("Saved shooter-1.png");
    let picture = Picture::from_png(&std::fs::read(screen.path("shooter-1.png")).unwrap()).unwrap();
    let colours: std::collections::BTreeSet<u32> = picture.pixels.into_iter().collect();
    assert!(colours.len() > 16);
}

#[test]
fn the_fire_rate_is_changed_from_outside_and_in_the_editor() {
    const STATE: [&str; 3] = ["SCORE", "SP_COUNT(ENEMY)", "CLOCK"];
    let mut screen = Screen::new();
    assert!(screen.run("egao new mine --from shooter").status.success());
    start(&mut screen, "mine");
    let text = screen.read("mine/shooter.prg");
    let line = text.lines().position(|line| line.starts_with("VAR FIRE_DELAY=")).unwrap();
    for delay in [500, 900] {
        screen.type_text("RELOAD=0\n");
        play_until(&mut screen, "z", "SCORE>0 && SP_COUNT(ENEMY)>0");
        let before = screen.ask(STATE);
        let applied_before = times_applied(&screen);
        let new_line = format!("VAR FIRE_DELAY={delay}");
        if delay == 500 {
            screen.write(
                "mine/shooter.prg",
                &text.replace(text.lines().nth(line).unwrap(), &new_line),
            );
        } else {
            screen.keys("F2 ctrl+g");
            screen.type_text(&format!("{}\n", line + 1));
            screen.keys("shift+End");
            screen.type_text(&new_line);
            screen.keys("ctrl+s F2");
        }
        // A line at the prompt makes a merge start again, so nothing is asked until it has ended.
        screen.until(|screen| times_applied(screen) > applied_before);
        assert_eq!(screen.ask(["FIRE_DELAY"]), [delay]);
        assert_eq!(screen.ask(STATE), before);
        assert!(screen.read("mine/shooter.prg").contains(&new_line));
        // The next shot is followed by the new wait, which is longer than any before.
        screen.type_text("RELOAD=0\n");
        play_until(&mut screen, "z", &format!("RELOAD>{}", delay - 400));
    }
}

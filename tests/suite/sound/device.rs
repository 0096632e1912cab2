//! Plays through cpal into a PulseAudio null sink of the test's own, and records what arrives.
//! Needs `pulseaudio`, `parec` and ALSA's pulse plugin.

use super::{hertz, largest_jump, peak, playing};
use crate::process::{PATIENCE, Process};
use egao::platform::desktop::audio::Speaker;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

/// Set in the copy of the test that acts as the game. The device is chosen by the environment, so it needs a process.
const PLAYER: &str = "EGAO_TEST_PLAYER";

fn spawn(command: &mut Command, folder: &Path) -> Process {
    command.env("HOME", folder).env("XDG_RUNTIME_DIR", folder).env("XDG_CONFIG_HOME", folder);
    command.env("ALSA_CONFIG_PATH", folder.join("alsa.conf"));
    command.env("PULSE_SERVER", format!("unix:{}", folder.join("socket").display()));
    command.env("DBUS_SESSION_BUS_ADDRESS", "disabled:").env_remove("DISPLAY");
    Process(
        command
            .spawn()
            .unwrap_or_else(|error| panic!("cannot start {:?}: {error}", command.get_program())),
    )
}

fn wait_for(what: &str, mut has_happened: impl FnMut() -> bool) {
    let start = Instant::now();
    while !has_happened() {
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        sleep(Duration::from_millis(20));
    }
}

/// Plays a steady A at 60 frames a second until standard input closes.
fn be_the_game() {
    let input = std::thread::spawn(|| std::io::stdin().read(&mut [0]).ok());
    let (mut speaker, mut sound, mut due) =
        (Speaker::open(), playing("T1 @224 A1"), Instant::now());
    while !input.is_finished() {
        sound.tick();
        speaker.play(&sound);
        speaker.take_notice().into_iter().for_each(|notice| eprintln!("{notice}"));
        due += Duration::from_secs(1) / 60;
        sleep(due.saturating_duration_since(Instant::now()));
    }
}

fn start_game(test: &str, folder: &Path, alsa_settings: &str) -> Process {
    fs::write(folder.join("alsa.conf"), alsa_settings).unwrap();
    let mut command = Command::new(std::env::current_exe().unwrap());
    command
        .args([test, "--nocapture"])
        .env(PLAYER, "1")
        .stdin(Stdio::piped())
        .stdout(Stdio::null());
    spawn(command.stderr(File::create(folder.join("said")).unwrap()), folder)
}

fn said(folder: &Path) -> String {
    fs::read_to_string(folder.join("said")).unwrap()
}

fn assert_ends_with_one_notice(mut game: Process, folder: &Path, notice: &str) {
    drop(game.0.stdin.take());
    assert!(game.0.wait().unwrap().success());
    let said = said(folder);
    assert!(said.lines().count() == 1 && said.contains(notice), "{said}");
}

fn start_sink(folder: &Path) -> Process {
    let socket = folder.join("socket");
    fs::remove_file(&socket).ok();
    let mut command = Command::new("pulseaudio");
    command.args([
        "-n",
        "--exit-idle-time=-1",
        "--use-pid-file=no",
        "--disable-shm",
        "--realtime=no",
        "--high-priority=no",
    ]);
    command.args([
        "-L",
        "module-null-sink sink_name=test rate=48000 format=float32le norewinds=1",
        "-L",
    ]);
    command
        .arg(format!("module-native-protocol-unix socket={} auth-anonymous=1", socket.display()));
    let sink = spawn(command.stderr(Stdio::null()), folder);
    wait_for("PulseAudio", || socket.exists());
    sink
}

/// Records until the tone has been perfect for so many tenths of a second on end. A busy machine may starve
/// the sink itself, so a gap starts the count again; a fault of ours would spoil every stretch.
fn hear_a_clean_tone(folder: &Path, tenths: usize) {
    let mut command = Command::new("parec");
    command.args([
        "-d",
        "test.monitor",
        "--latency-msec=50",
        "--format=float32le",
        "--rate=48000",
        "--channels=1",
    ]);
    let mut recorder = spawn(command.stdout(Stdio::piped()), folder);
    let (mut clean, mut last) = (0, 0.0);
    wait_for("a clean tone", || {
        let mut bytes = [0; 4 * 4800];
        recorder.0.stdout.as_mut().unwrap().read_exact(&mut bytes).unwrap();
        let samples: Vec<f32> = [last]
            .into_iter()
            .chain(bytes.as_chunks().0.iter().map(|&word| f32::from_le_bytes(word)))
            .collect();
        last = samples[4800];
        // The wave's own steepest step is 0.077 of its peak, and each cycle reaches that peak.
        let is_steady = samples.chunks_exact(120).all(|cycle| peak(cycle) > 0.95 * peak(&samples));
        let is_clean = is_steady
            && largest_jump(&samples) < 0.085 * peak(&samples)
            && (hertz(&samples) - 440.0).abs() < 5.0;
        clean = if is_clean { clean + 1 } else { 0 };
        clean == tenths
    });
}

#[test]
fn sound_reaches_a_sink_cleanly_and_outlives_it() {
    if std::env::var_os(PLAYER).is_some() {
        return be_the_game();
    }
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let sink = start_sink(folder);
    let game = start_game("sound_reaches_a_sink_cleanly", folder, "pcm.!default { type pulse }");
    hear_a_clean_tone(folder, 15);
    drop(sink);
    wait_for("the notice", || !said(folder).is_empty());
    let _sink = start_sink(folder);
    hear_a_clean_tone(folder, 3);
    assert_ends_with_one_notice(game, folder, "The sound device was lost");
}

#[test]
fn a_missing_device_costs_one_line() {
    if std::env::var_os(PLAYER).is_some() {
        return be_the_game();
    }
    let folder = tempfile::tempdir().unwrap();
    let game = start_game("a_missing_device_costs_one_line", folder.path(), "");
    wait_for("the notice", || !said(folder.path()).is_empty());
    // Long enough for two more tries.
    sleep(Duration::from_millis(700));
    assert_ends_with_one_notice(game, folder.path(), "No sound device");
}

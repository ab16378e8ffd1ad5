//! `--watch`, and scripts that fail.

use std::time::{Duration, Instant};

use beamstep::script::{Start, Transcript, is_failure};
use beamstep::window::Launch;
use beamstep::window::player::Player;

use crate::bench::{Playing, player};
use crate::common::Folder;

/// `padding` moves its labels.
pub fn game(lives: u8, padding: usize) -> String {
    format!(
        " org 32768\n ds {padding}\nlives: db {lives}\nstart: ei\nmain: halt\nwoken: jr main\n end start\n"
    )
}

fn launch(folder: &Folder, file: &str, lines: &[&str]) -> Launch {
    let lines = lines.iter().map(ToString::to_string).collect();
    let start = Start { file: Some(folder.path(file)), lines, ..Start::default() };
    Launch { start, watch: true, ..Launch::default() }
}

/// Looks at the files, and again a moment later and a second later. It gives which looks acted.
fn look(player: &mut Player) -> [bool; 3] {
    let now = Instant::now();
    [0, 50, 1000].map(|later| {
        player.check_watch(now + Duration::from_millis(later), &mut Transcript::default())
    })
}

#[test]
fn a_rebuild_is_loaded_once_it_rests_with_the_lines_replayed_and_breakpoints_moved() {
    let folder = Folder::new();
    folder.assemble("game.tap", &game(3, 1));
    let mut player =
        player(&folder, &launch(&folder, "game.tap", &["poke lives, byte(lives) + 100"]));
    player.enter_line("break woken", &mut Transcript::default()).unwrap();
    assert_eq!(look(&mut player), [false; 3]);

    folder.assemble("game.tap", &game(5, 40));
    assert_eq!(look(&mut player), [false, false, true]);
    assert!(!player.is_paused() && (0..3).any(|_| !player.run_frame()));
    assert_eq!([player.value("byte(lives)"), player.value("pc")], [105, 32768 + 43]);
    assert!(player.is_paused() && player.wants_debugger());
}

#[test]
fn new_symbols_alone_are_a_change() {
    let folder = Folder::new();
    folder.assemble("game.tap", &game(3, 1));
    let mut player = player(&folder, &launch(&folder, "game.tap", &[]));
    look(&mut player);
    folder.write("game.sym", "ships EQU 08001H\n");
    look(&mut player);
    assert_eq!(player.value("byte(ships)"), 3);
}

#[test]
fn a_half_written_tape_leaves_the_old_machine_running() {
    let folder = Folder::new();
    let whole = folder.assemble("next.tap", &game(5, 1)).read("next.tap");
    folder.assemble("game.tap", &game(3, 1));
    let mut player = player(&folder, &launch(&folder, "game.tap", &[]));
    let state = player.machine().state_hash();
    for length in [0, 1, 30, whole.len() - 2] {
        folder.write("game.tap", &whole[..length]);
        look(&mut player);
        assert_eq!(player.machine().state_hash(), state, "{length} bytes");
    }
    assert!(player.errors().last().unwrap().starts_with("not reloaded"));
    folder.write("game.tap", &whole);
    look(&mut player);
    assert_eq!(player.value("byte(lives)"), 5);
}

#[test]
fn a_script_stops_at_its_failing_line_with_its_past_on_record_until_the_game_is_mended() {
    let folder = Folder::new();
    folder.assemble("game.tap", &game(3, 1));
    folder.write(
        "test.play",
        "load game.tap\nwait 40\npoke $9000, 1\nwait 2\nexpect byte(lives) == 5\npoke $9000, 2\n",
    );
    let mut player = player(&folder, &launch(&folder, "test.play", &[]));
    assert!(
        player.is_paused()
            && player.wants_debugger()
            && is_failure(&player.debug.verdict().unwrap_err())
    );
    assert!(player.debug.debugger.messages.last().unwrap().1.contains("test.play:5"));
    assert_eq!(player.value("byte($9000)"), 1);
    player.debug.rewind(10);
    assert_eq!(player.value("byte($9000)"), 0);

    look(&mut player);
    folder.assemble("game.tap", &game(5, 2));
    look(&mut player);
    assert!(!player.is_paused() && player.debug.verdict().is_ok());
    assert_eq!(player.value("byte($9000)"), 2);
}

#[test]
fn a_false_assertion_fails_the_script_and_is_then_a_breakpoint_alone() {
    let folder = Folder::new();
    folder.assemble("game.tap", " org 32768\nstart: ei\nmain: halt\n ld hl,count\n inc (hl)\n ld a,(hl)\n jr main\ncount: db 0\n end start");
    folder.write("game.sld", "|SLD.data.version|1\ngame.asm|7||0|-1|32775|K|; ASSERTION A < 50\n");
    folder.write("game.play", "load game.tap\nwait 200");
    let (mut player, host) =
        (player(&folder, &launch(&folder, "game.play", &[])), &mut Transcript::default());
    let tellings = |player: &mut Player| {
        let messages = player.debug.debugger.messages.drain(..);
        messages.filter(|(_, text)| text.contains("ASSERTION")).count()
    };
    assert!(player.debug.verdict().is_err());
    assert_eq!(tellings(&mut player), 1);
    player.enter_line("wait 5", host).unwrap();
    assert_eq!(tellings(&mut player), 1);
    player.enter_line("expect byte(count) == 51", host).unwrap();
    for line in ["disable 1", "wait 5", "expect byte(count) >= 55"] {
        player.enter_line(line, host).unwrap();
    }
}

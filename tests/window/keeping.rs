//! What the guest saves.

use beamstep::media::disc::{Disc, Marks, Sector, SectorId, Track};
use beamstep::script::Transcript;
use beamstep::window::Launch;
use beamstep::window::player::Player;

use crate::bench::{Playing, player};
use crate::common::Folder;

fn saving_basic(folder: &Folder) -> Player {
    let mut player = player(folder, &Launch::default());
    player.enter("10 PRINT 6*7;\"kept\"\nSAVE \"mine\" LINE 10\n");
    player.run_until(|player| player.shows("press any key"));
    player.enter("k");
    player.run_until(Player::is_saving_tape);
    assert!(player.is_hurrying());
    player.run_until(|player| player.shows("0 OK"));
    player
}

#[test]
fn a_saved_tape_survives_closing_and_loads() {
    let folder = Folder::new();
    let mut player = saving_basic(&folder);
    player.close();
    let [tape] = &player.saved_tapes()[..] else { panic!("{:?}", player.news) };
    assert_eq!(player.shelf.recent(), std::slice::from_ref(tape));
    folder
        .beamstep(&["run", tape.to_str().unwrap(), "-e", "wait text \"42kept\""])
        .assert_status(0);
}

#[test]
fn a_later_run_does_not_replace_what_an_earlier_one_saved() {
    let folder = Folder::new();
    saving_basic(&folder).close();
    let mut later = saving_basic(&folder);
    later.keep_saves();
    later.close();
    assert_eq!(later.saved_tapes().len(), 2);
}

#[test]
fn a_save_that_cannot_be_kept_is_told_once_and_kept_when_it_can_be() {
    let folder = Folder::new();
    folder.write("data", "a file, where the folder should be");
    let mut player = saving_basic(&folder);
    player.run(10);
    (0..3).for_each(|_| player.keep_saves());
    assert!(matches!(player.errors()[..], [error] if error.contains("cannot write")));
    std::fs::remove_file(folder.path("data")).unwrap();
    player.keep_saves();
    assert_eq!(player.saved_tapes().len(), 1);
}

/// The first tracks of an empty disc in AMSDOS's data format.
fn empty_disc() -> Vec<u8> {
    let mut disc = Disc::unformatted(1);
    for cylinder in 0..4 {
        let id = |record| SectorId { cylinder, head: 0, record, size_code: 2 };
        let sectors = (0xC1..=0xC9).map(|record| Sector {
            id: id(record),
            marks: Marks::empty(),
            data: vec![0xE5; 512],
        });
        let sectors = sectors.collect();
        *disc.track_mut(cylinder, 0) =
            Track { sectors, size_code: 2, gap: 0x52, filler: 0xE5, single_density: false };
    }
    disc.to_bytes().unwrap()
}

#[test]
fn a_changed_disc_is_found_again_and_the_users_image_is_untouched() {
    let folder = Folder::new();
    folder.write("work.dsk", empty_disc());
    let opened = || {
        let mut player = player(&folder, &Launch::default());
        player.open(&folder.path("work.dsk"), &mut Transcript::default()).unwrap();
        player.run_until(|player| player.errand().is_none());
        player
    };
    let mut first = opened();
    first.enter("10 PRINT \"ke\"+\"pt\"\nSAVE \"mine\":PRINT 111*3\n");
    first.run_until(|player| player.shows("333"));
    first.close();
    assert_eq!(folder.read("work.dsk"), empty_disc());
    opened().run_until(|player| player.shows("kept"));
}

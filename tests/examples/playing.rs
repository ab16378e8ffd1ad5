use std::fs;

use crate::common::Folder;
use crate::example;

#[test]
fn every_example_passes_its_scripts() {
    Folder::new().beamstep(&["test", &example(""), "--out", "out"]).assert_status(0);
}

#[test]
fn the_platform_game_has_the_same_rules_and_solution_on_the_cpc() {
    let folder = Folder::new();
    folder.copy("examples/tiles/tiles.cdt", "tiles.cdt");
    folder.copy("examples/tiles/tiles.cdt.sym", "tiles.sym");
    for name in ["rules.play", "walkthrough.play"] {
        let script = fs::read_to_string(example(&format!("tiles/{name}"))).unwrap();
        folder.write(name, script.replace("tiles.tap", "tiles.cdt"));
    }
    folder.beamstep(&["test", "."]).assert_status(0).assert_says("2 passed");
}

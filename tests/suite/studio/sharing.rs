//! Exporting from the menu.

use super::rig::Rig;
use crate::sharing::executable::MARK;

#[test]
fn the_menu_saves_the_edits_and_exports_an_executable() {
    let mut rig = Rig::program("PRINT 1\n");
    rig.press("F8");
    rig.click("bar/menu");
    assert!(!rig.shown("menu").contains("executable"));
    rig.press("Esc");

    rig.write("bin/egao", [b"\x7FELF", MARK, b"more"].concat());
    rig.platform.own_program.replace(Some(rig.path("bin/egao")));
    rig.click("bar/editor");
    rig.type_text("CLS:");
    rig.click("bar/menu");
    rig.click("menu/export_executable");
    rig.logged("Packed \"game\", with 1 file: game.prg.");
    assert_eq!(rig.read("game.prg"), "CLS:PRINT 1\n");
    assert!(rig.bytes("export/game").ends_with(MARK));
}

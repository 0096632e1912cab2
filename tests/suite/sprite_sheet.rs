//! The default templates, and the pictures that they show.

use std::collections::BTreeSet;

use egao::chips::page::{PAGE_SIDE, Page};
use egao::chips::sprites::Template;
use egao::rom;

const WHITE: u16 = 0xffff;

fn pixels(sheet: &Page, template: Template) -> Vec<u16> {
    let [u, v, w, h] = [template.u, template.v, template.w, template.h].map(usize::from);
    sheet
        .pixels()
        .chunks(PAGE_SIDE)
        .skip(v)
        .take(h)
        .flat_map(|row| &row[u..u + w])
        .copied()
        .collect()
}

#[test]
fn every_template_but_the_space_shows_something() {
    let (sheet, templates) = (rom::sprite_sheet(), rom::templates());
    let blank =
        |&number: &usize| pixels(&sheet, templates[number]).iter().all(|pixel| pixel & 1 == 0);
    assert_eq!((0..4096).filter(blank).collect::<Vec<_>>(), [32, 2080]);
}

#[test]
fn nothing_is_drawn_outside_the_templates() {
    let mut sheet = rom::sprite_sheet();
    for Template { u, v, w, h, .. } in rom::templates() {
        for row in sheet.pixels_mut().chunks_mut(PAGE_SIDE).skip(v.into()).take(h.into()) {
            row[u.into()..(u + w).into()].fill(0);
        }
    }
    assert_eq!(
        sheet
            .pixels()
            .iter()
            .position(|&pixel| pixel != 0)
            .map(|at| (at % PAGE_SIDE, at / PAGE_SIDE)),
        None
    );
}

#[test]
fn no_two_cells_hold_the_same_picture() {
    let (sheet, templates) = (rom::sprite_sheet(), rom::templates());
    let (mut cells, mut pictures) = (BTreeSet::new(), BTreeSet::new());
    let mut repeats = Vec::new();
    for (number, &template) in templates[..2048].iter().enumerate() {
        if cells.insert((template.u, template.v, template.w, template.h))
            && !pictures.insert(pixels(&sheet, template))
        {
            repeats.push(number);
        }
    }
    // The plain white square is also the middle of a speech bubble.
    assert_eq!(repeats, [1480]);
}

#[test]
fn shapes_for_tinting_are_pure_white() {
    let (sheet, templates) = (rom::sprite_sheet(), rom::templates());
    for square in [1194, 1480] {
        assert_eq!(pixels(&sheet, templates[square]), [WHITE; 64]);
    }
    assert_eq!(BTreeSet::from_iter(pixels(&sheet, templates[1481])), BTreeSet::from([0, WHITE]));
}

#[test]
fn the_middle_of_the_log_makes_a_floor_without_gaps() {
    let log = pixels(&rom::sprite_sheet(), rom::templates()[1244]);
    assert!(log.iter().all(|pixel| pixel & 1 == 1));
}

#[test]
fn templates_have_smilebasics_geometry() {
    let templates = rom::templates();
    let expected = [
        (0, [0, 0, 16, 16, 0, 0, 1]),
        (113, [240, 48, 16, 16, 0, 0, 3]),
        (504, [0, 144, 16, 16, 0, 0, 9]),
        (2047, [0, 0, 16, 16, 0, 0, 1]),
        (2548, [48, 144, 16, 16, 8, 15, 1]),
        (3299, [0, 416, 24, 32, 12, 16, 1]),
        (3465, [0, 384, 32, 32, 16, 16, 17]),
        (3507, [320, 304, 16, 16, 8, 8, 1]),
        (4094, [0, 0, 16, 16, 8, 15, 1]),
        (4095, [192, 480, 96, 32, 48, 16, 1]),
    ];
    for (number, row) in expected {
        let Template { u, v, w, h, home_x, home_y, attribute } = templates[number];
        assert_eq!(
            [u, v, w, h, home_x as u16, home_y as u16, attribute.into()],
            row,
            "template {number}"
        );
    }
}

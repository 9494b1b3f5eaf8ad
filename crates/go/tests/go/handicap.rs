use hoshi_go::Color::{Black, White};
use hoshi_go::{
    Illegal, Move, Point, PointSet, Position, Preset, Settings, SettingsBuilder, SettingsError,
    Size,
};

use crate::diagram::at;

fn square(lines: i64) -> SettingsBuilder {
    Settings::builder().size(Size::new(lines, lines).unwrap())
}

/// Points as the Go Text Protocol names them, with rows counted from the bottom.
fn vertices(names: &str, lines: u8) -> PointSet {
    let point = |name: &str| {
        let x = "ABCDEFGHJKLMNOPQRSTUVWXYZ".find(&name[..1]).unwrap();
        Point::new(x as u8, lines - name[1..].parse::<u8>().unwrap())
    };
    names.split(' ').map(point).collect()
}

#[test]
fn fixed_stones_follow_the_go_text_protocol() {
    for (lines, corners, sides, centre) in [
        (19, ["D4", "Q16", "D16", "Q4"], ["D10 Q10", "K4 K16"], "K10"),
        (13, ["D4", "K10", "D10", "K4"], ["D7 K7", "G4 G10"], "G7"),
        (9, ["C3", "G7", "C7", "G3"], ["C5 G5", "E3 E7"], "E5"),
    ] {
        let four = corners.join(" ");
        let six = format!("{four} {}", sides[0]);
        let eight = format!("{six} {}", sides[1]);
        let mut layouts = vec![corners[..2].join(" "), corners[..3].join(" ")];
        for even in [four, six, eight] {
            layouts.extend([even.clone(), format!("{even} {centre}")]);
        }
        for (layout, stones) in layouts.iter().zip(2..) {
            let position = Position::start(&square(lines.into()).handicap(stones).build().unwrap());
            assert_eq!(position.board().stones(Black), vertices(layout, lines));
            assert_eq!((position.to_move(), position.placements_left()), (White, 0));
        }
    }
}

#[test]
fn every_board_has_a_whole_layout_or_refuses_the_handicap() {
    for (lines, stones) in (2..=25).flat_map(|lines| (2..=9).map(move |stones| (lines, stones))) {
        let exists = lines >= 7 && (stones <= 4 || (lines >= 9 && lines % 2 == 1));
        let fixed = square(lines).handicap(stones).build().map(|it| it.fixed_stones().len());
        assert_eq!(fixed.ok(), exists.then_some(stones as usize), "{stones} on {lines}");
    }
    let oblong = Settings::builder().size(Size::new(19, 13).unwrap()).handicap(2).build();
    assert!(matches!(oblong, Err(SettingsError::NoFixedLayout { most: 0, .. })));
}

#[test]
fn club_komi_is_half_a_point_and_one_for_each_stone_after_the_first() {
    let komi = |stones| square(19).handicap(stones).build().unwrap().komi().to_f64();
    assert_eq!(
        [0, 2, 3, 4, 5, 6, 7, 8, 9].map(komi),
        [7.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5, 8.5]
    );
}

#[test]
fn a_chosen_komi_replaces_all_of_the_clubs_compensation() {
    let settings = square(19).handicap(4).komi(0.0).build().unwrap();
    assert_eq!((settings.komi() + settings.compensation()).to_f64(), 0.0);
}

#[test]
fn each_preset_has_its_komi_and_compensation() {
    let figures = |&preset: &Preset| {
        let [even, four] = [0, 4].map(|n| square(19).preset(preset).handicap(n).build().unwrap());
        assert_eq!(even.compensation().to_f64(), 0.0);
        format!("{} {} {}+{}", preset.name(), even.komi(), four.komi(), four.compensation())
    };
    assert_eq!(
        Preset::ALL.iter().map(figures).collect::<Vec<_>>(),
        [
            "club 7.5 3.5+0",
            "traditional 5.5 0.5+0",
            "chinese 7.5 0.5+4",
            "japanese 6.5 0.5+0",
            "korean 6.5 0.5+0",
            "aga 7.5 0.5+3",
            "new_zealand 7 0+0",
            "tromp_taylor 7.5 0.5+0",
        ]
    );
}

#[test]
fn resolved_settings_resolve_to_themselves() {
    for &preset in Preset::ALL {
        for (other, stones) in Preset::ALL.iter().flat_map(|it| [0, 2, 9].map(|n| (it, n))) {
            let first = square(13).preset(preset).rules(other.rules()).handicap(stones);
            let first = first.build().unwrap();
            let again = Settings::builder()
                .size(first.size())
                .preset(first.preset())
                .rules(first.rules())
                .handicap(first.handicap().into())
                .komi(first.komi().to_f64());
            assert_eq!(again.build(), Ok(first));
        }
    }
}

#[test]
fn impossible_handicaps_and_komi_are_refused() {
    assert_eq!(square(19).handicap(1).build(), Err(SettingsError::HandicapOfOne));
    for (lines, stones) in [(19, -1), (19, 10), (19, 258), (2, 4), (3, 9)] {
        let refused = square(lines).preset(Preset::Chinese).handicap(stones).build();
        assert_eq!(refused, Err(SettingsError::HandicapOutOfRange(stones)));
    }
    for komi in [7.3, f64::NAN, f64::NEG_INFINITY, 1000.5] {
        assert!(matches!(square(19).komi(komi).build(), Err(SettingsError::Komi(_))));
    }
}

#[test]
fn free_placement_is_blacks_first_moves_with_no_passing() {
    let mut position =
        Position::start(&square(2).preset(Preset::Chinese).handicap(3).build().unwrap());
    for (left, next) in [(3, at(0, 0)), (2, at(1, 1)), (1, at(1, 0))] {
        assert_eq!((position.to_move(), position.placements_left()), (Black, left));
        assert_eq!(position.play(Move::Pass), Err(Illegal::PassInPlacement));
        position.play(next).unwrap();
    }
    assert_eq!((position.to_move(), position.check(Move::Pass)), (White, Ok(())));
    assert_eq!((position.after(2).to_move(), position.after(2).placements_left()), (Black, 1));
}

use super::*;
use crate::stored::Remark;

#[test]
fn the_reporter_and_the_game_are_masked_however_they_are_written() {
    for (reporter, accused, text, masked) in [
        (
            "kuro",
            "shiro",
            "KURO, lolkuro, @Kuro's 0GAME",
            "PSEUDONYM, lolPSEUDONYM, @PSEUDONYM's [game]",
        ),
        ("Чёрный", "shiro", "эй, ЧЁРНЫЙ!", "эй, PSEUDONYM!"),
        (
            "app:kuro",
            "app:shiro",
            "app:kuro or kuro, app:shiro",
            "PSEUDONYM or PSEUDONYM, app:shiro",
        ),
        ("kuro@example.org", "shiro", "hi kuro", "hi PSEUDONYM"),
        ("al", "shiro", "Al, that was illegal", "PSEUDONYM, that was illegal"),
        ("kuro", "kuro2", "kuro2 beat kuro", "kuro2 beat PSEUDONYM"),
        ("kuro2", "kuro", "kuro2 beat kuro", "PSEUDONYM beat kuro"),
        ("a:", "shiro", "İ a:", "İ PSEUDONYM"),
    ] {
        let parties = Filing { reporter: reporter.into(), accused: accused.into(), ..filing() };
        assert_eq!(Mask::of(&file(&parties, 0).unwrap().case).apply(text), masked);
    }
}

#[test]
fn a_moderator_cannot_test_guesses_against_the_mask_and_an_admin_who_knows_cannot_tell() {
    let (mut update, root) = (filed(), admin("root"));
    let ask = |update: &mut CaseUpdate| {
        update.claim(&root).unwrap();
        update.ask(&root, &written("aka, kuro or ao?")).unwrap();
        update.case.latest_answer().unwrap().text.clone()
    };
    assert_eq!(ask(&mut update), "aka, kuro or ao?");
    update.unmask(&root, "Is it kuro again?").unwrap();
    assert_eq!(update.events.last().unwrap().note, "Is it PSEUDONYM again?");
    assert_eq!(ask(&mut update), "aka, PSEUDONYM or ao?");
}

/// A remark as it is kept, after Kuro has played Black and reported Shiro.
fn copied(case: &crate::stored::Case, names: [&str; 2], text: &str) -> Evidence {
    let remarks = vec![Remark { text: text.into(), ..Remark::default() }];
    let mut evidence = Evidence { accused_is_white: true, remarks, ..Evidence::default() };
    evidence.replace_names(case, names);
    evidence
}

#[test]
fn only_the_display_name_of_the_reporter_is_replaced() {
    for (reporter, names, text, shown) in [
        ("kuro", ["Анна К", "Tengu"], "АННА к, lolанна к! tengu", "PSEUDONYM, lolPSEUDONYM! tengu"),
        ("kuro", ["Al", ""], "Al, that was illegal", "PSEUDONYM, that was illegal"),
        ("kuro", ["Anna", "Annabel"], "Annabel, Annabels, Anna", "Annabel, Annabels, PSEUDONYM"),
        ("kuro", ["Anna", "anna"], "Anna", "PSEUDONYM"),
        ("kuro", ["Shiro", "Kuro"], "Shiro beat Kuro", "Shiro beat PSEUDONYM"),
        ("kuro", ["42", "7"], "moves 7 and 42", "moves 7 and 42"),
        ("kuro2", ["Kuro", ""], "kuro2 or kuro", "PSEUDONYM or PSEUDONYM"),
        ("42", ["Anna", ""], "Anna", "PSEUDONYM"),
        ("eudo", ["Anna", ""], "Anna", "PSEUDONYM"),
        ("kuro", ["", ""], "Good game", "Good game"),
    ] {
        let case = file(&Filing { reporter: reporter.into(), ..filing() }, 0).unwrap().case;
        assert_eq!(Mask::of(&case).apply(&copied(&case, names, text).remarks[0].text), shown);
    }
}

#[test]
fn the_display_name_of_the_accused_goes_when_they_leave() {
    let case = crate::stored::Case { accused_name: "Tengu".into(), ..filed().case };
    let mut evidence = copied(&case, ["Anna", "Tengu"], "Stop it, Tengu");
    evidence.forget(&case, "shiro");
    assert_eq!(evidence.remarks[0].text, "Stop it, [a former player]");
}

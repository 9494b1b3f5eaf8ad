use super::*;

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

//! `hoshi play` in Russian.

use super::client_command;
use super::terminal::Player;
use crate::harness::*;

#[tokio::test]
async fn a_game_with_its_refusals_and_phrases_is_in_russian() {
    let club = Club::start().await;
    let mut table = club.table(game(9)).await;
    table.play(&[at(2, 2), at(6, 6)]).await;
    let mut command = client_command("play", club.pod(), "kuro");
    command.env("LANG", "ru_RU.UTF-8");
    let mut kuro = Player::start(command);
    kuro.sees("9x9, правила club, коми 7.5, 10 мин на ход").await.sees("Ваш ход (Чёрные)").await;
    kuro.asks("C7", "C7: Здесь уже стоит камень.").await;
    kuro.asks("challenge shiro 99", "Сторона доски").await;
    kuro.asks("rank 12к", "Теперь вы kuro [12k?].").await;
    kuro.asks("help", "Найти партию").await;
    kuro.asks("resign", "Белые выигрывают: соперник сдался.").await;
    let lines = kuro.types("afterword").await.lines_until("2: ").await;
    assert!(!lines.last().unwrap().contains(|it: char| it.is_ascii_alphabetic()), "{lines:?}");
}

#[tokio::test]
async fn the_flag_comes_before_the_first_locale_variable_that_is_set() {
    let club = Club::start().await;
    for (flags, [all, messages, lang], greeting) in [
        (&[][..], ["", "ru.UTF-8", "en_US"], "Добро пожаловать"),
        (&[], ["C", "ru_RU", "ru_RU"], "Welcome"),
        (&["--language", "en"], ["ru_RU", "", ""], "Welcome"),
        (&["--language", "ru"], ["C", "", ""], "Добро пожаловать"),
    ] {
        let mut command = client_command("play", club.pod(), "kuro");
        command.args(flags).envs([("LC_ALL", all), ("LC_MESSAGES", messages), ("LANG", lang)]);
        Player::start(command).sees(greeting).await;
    }
}

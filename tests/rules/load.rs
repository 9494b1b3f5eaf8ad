//! More work than the service has room for.

use std::cell::Cell;

use futures_util::future::join_all;
use hoshi_proto::v1::*;
use tonic::Code;

use super::*;

#[tokio::test]
async fn dead_stone_work_is_shed_while_every_other_call_is_answered() {
    let mut command = serve("rules");
    command.args(["--rules-threads", "1", "--rules-queue", "0"]);
    let server = Server::start(command).await;
    let client = server.player("kuro");
    let (shed, done) = (Cell::new(0), Cell::new(false));

    let scattered: Vec<_> = (0..25).map(|x| at(x, x * 7 % 25)).collect();
    let flood = (0..4).map(|_| async {
        while !done.get() {
            let (settings, moves) = (Some(square(25)), moves(&scattered));
            let request = ProposeDeadStonesRequest { settings, moves, setup: None };
            let answer = client.rules().propose_dead_stones(request).await;
            if answer.is_err() {
                assert_eq!(refusal(answer), (Code::ResourceExhausted, Reason::Overloaded));
                shed.set(shed.get() + 1);
            }
        }
    });
    let others = async {
        while shed.get() < 50 {
            for count in [0, 5000] {
                let (moves, next_move) = (moves(&vec![PASS; count]), Some(at(3, 3).into()));
                let request = ValidateMoveRequest { moves, next_move, ..Default::default() };
                assert!(client.rules().validate_move(request).await.unwrap().into_inner().legal);
            }
            client.rules().analyze_position(AnalyzePositionRequest::default()).await.unwrap();
        }
        done.set(true);
    };
    soon("work to be shed", async { tokio::join!(join_all(flood), others) }).await;
}

#[tokio::test]
async fn long_histories_are_bounded_by_a_pool_and_short_ones_need_none() {
    let mut command = serve("rules");
    command.args(["--rules-threads", "1", "--rules-queue", "0"]);
    let server = Server::start(command).await;
    let client = server.player("kuro");
    let list = async |count| {
        let request =
            ListLegalMovesRequest { moves: moves(&vec![PASS; count]), ..Default::default() };
        client.rules().list_legal_moves(request).await
    };

    eventually("a long history to be shed", async || {
        let (long, short) = tokio::join!(
            join_all((0..16).map(|_| list(5000))),
            join_all((0..16).map(|_| list(400)))
        );
        assert!(short.iter().all(Result::is_ok));
        let shed = long.into_iter().find(Result::is_err)?;
        assert_eq!(reason(shed), Reason::Overloaded);
        Some(())
    })
    .await;
}

#[tokio::test]
async fn a_request_over_a_mebibyte_is_refused() {
    let (_server, client) = start().await;
    let request = ReadSgfRequest { sgf: vec![b' '; 1 << 20], ..Default::default() };
    assert_eq!(reason(client.rules().read_sgf(request).await), Reason::MessageTooLarge);
}

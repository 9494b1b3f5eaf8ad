//! Boards as SVG.

use hoshi_client::Client;
use hoshi_proto::v1::*;
use tonic::Status;

use super::*;

async fn render(client: &Client, request: RenderBoardRequest) -> Result<String, Status> {
    Ok(client.rules().render_board(request).await?.into_inner().svg)
}

/// The points at which a shape is drawn.
fn places(svg: &str, shape: &str) -> Vec<(i32, i32)> {
    let place = |rest: &str| {
        let numbers: Vec<i32> = rest.split('"').take(3).flat_map(str::parse).collect();
        (numbers[0] / 40, numbers[1] / 40)
    };
    svg.split(&format!(r##"<use href="#{shape}" x=""##)).skip(1).map(place).collect()
}

#[tokio::test]
async fn a_picture_shows_the_stones_the_last_move_and_the_coordinates() {
    let (_server, client) = start().await;
    let board_size = Some(BoardSize { width: 9, height: 13 });
    let request = RenderBoardRequest {
        settings: Some(Settings { board_size, ..Default::default() }),
        moves: moves(&[at(1, 2), at(8, 12)]),
        ..Default::default()
    };
    let svg = render(&client, request.clone()).await.unwrap();
    assert_eq!((places(&svg, "hX"), places(&svg, "hO")), (vec![(1, 2)], vec![(8, 12)]));
    assert_eq!((places(&svg, "hOl"), places(&svg, "hp").len()), (vec![(8, 12)], 5));
    assert!(svg.contains(">J<") && svg.contains(">13<") && !svg.contains(">I<"));

    let last_move = Some(point(1, 2));
    let bare = RenderBoardRequest { without_coordinates: true, last_move, ..request };
    let svg = render(&client, bare).await.unwrap();
    assert_eq!((places(&svg, "hXl"), places(&svg, "hOl")), (vec![(1, 2)], vec![]));
    assert!(!svg.contains("<text"));
}

#[tokio::test]
async fn dead_chains_and_territory_are_marked() {
    let (_server, client) = start().await;
    let request = RenderBoardRequest {
        setup: setup("O.X.O. O.X.O."),
        dead: vec![point(0, 0)],
        show_territory: true,
        ..Default::default()
    };
    let svg = render(&client, request.clone()).await.unwrap();
    assert_eq!(places(&svg, "hOd"), [(0, 0), (0, 1)]);
    assert_eq!(places(&svg, "hXt"), [(1, 0), (1, 1)]);
    assert_eq!(places(&svg, "hOt"), [(5, 0), (5, 1)]);

    let empty = RenderBoardRequest { dead: vec![point(1, 0)], ..request.clone() };
    assert_eq!(reason(render(&client, empty).await), Reason::NoStone);
    let outside = RenderBoardRequest { last_move: Some(point(-1, 99)), ..request };
    assert_eq!(reason(render(&client, outside).await), Reason::NoStone);
}

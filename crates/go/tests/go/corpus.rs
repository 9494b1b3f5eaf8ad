use hoshi_go::{Board, Color, Ending, HalfPoints, Point, PointSet, Preset, Score, Settings};
use serde_json::Value;

#[test]
#[ignore = "needs HOSHI_CORPUS"]
fn finished_positions_count_as_the_corpus_says() {
    let corpus = std::env::var("HOSHI_CORPUS").expect("HOSHI_CORPUS");
    let rows = std::fs::read_to_string(format!("{corpus}/scoring/positions.jsonl")).unwrap();
    assert!(!rows.is_empty());
    for line in rows.lines() {
        check(&serde_json::from_str(line).unwrap());
    }
}

fn check(row: &Value) {
    let mut ending = Ending::new(Board::from_rows(&strings(&row["rows"])).unwrap());
    let dead: Vec<(u8, u8)> = serde_json::from_value(row["dead"].clone()).unwrap();
    ending.dead = dead.into_iter().map(|(x, y)| Point::new(x, y)).collect();
    let count =
        |preset| Score::count(&ending, &Settings::builder().preset(preset).build().unwrap());
    let (japanese, club) = (count(Preset::Japanese).unwrap(), count(Preset::Club).unwrap());

    for (color, name, mark) in [(Color::Black, "black", 'b'), (Color::White, "white", 'w')] {
        let case = format!("{} for {color}{:?}", row["name"], ending.board);
        let total = |line| {
            HalfPoints::whole(row["totals"][format!("{name}_{line}")].as_u64().unwrap() as usize)
        };
        assert_eq!(japanese.territory[color], marked(&row["territory"], mark), "{case}");
        assert_eq!(japanese.tally[color].territory, total("territory"), "{case}");
        assert_eq!(japanese.tally[color.opponent()].dead_stones, total("dead"), "{case}");
        let area = club.territory[color] | club.living[color];
        assert_eq!(area, marked(&row["area"], mark), "{case}");
        assert_eq!(club.tally[color].stones + club.tally[color].territory, total("area"), "{case}");
    }
}

fn strings(rows: &Value) -> Vec<String> {
    serde_json::from_value(rows.clone()).unwrap()
}

fn marked(map: &Value, mark: char) -> PointSet {
    let mut points = PointSet::EMPTY;
    for (row, y) in strings(map).iter().zip(0..) {
        row.match_indices(mark).for_each(|(x, _)| points.insert(Point::new(x as u8, y)));
    }
    points
}

//! How a bot answers the count.

use hoshi_go::PointSet;

#[derive(Debug, PartialEq)]
pub enum Answer {
    Accept,
    /// Change the marks that go against the engine's view.
    Correct,
    PlayOn,
}

/// Three opinions of which stones are dead.
pub struct Opinions {
    pub marks: PointSet,
    pub engine: PointSet,
    pub server: Option<PointSet>,
}

/// A bot states its view once. After that it yields to the server, and to nobody else.
pub fn answer(dead: &Opinions, own_stones: PointSet, has_corrected: bool) -> Answer {
    let no_worse_than = |view: PointSet| {
        !(dead.marks - view).intersects(&own_stones) && (view - dead.marks).is_subset(&own_stones)
    };
    if no_worse_than(dead.engine) {
        Answer::Accept
    } else if !has_corrected {
        Answer::Correct
    } else if dead.server.is_some_and(no_worse_than) {
        Answer::Accept
    } else {
        Answer::PlayOn
    }
}

//! The shapes that a beginner learns, found on a board.

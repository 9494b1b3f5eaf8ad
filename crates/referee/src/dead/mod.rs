//! Which stones are dead at the end of a game.

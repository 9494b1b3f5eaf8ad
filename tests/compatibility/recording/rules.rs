//! The presets, and the validator's verdicts.

use super::*;

impl Story {
    pub fn ask_about_the_rules(&mut self, validator: &Server) {
        self.api.rules = Some(validator.channel());
        self.ask("kuro", "ListRulesets", json!({}));

        let at = |(x, y): (i32, i32)| json!({"point": {"x": x, "y": y}});
        let ko = [(1, 0), (2, 0), (0, 1), (3, 1), (1, 2), (2, 2), (2, 1), (1, 1)].map(at);
        let settings = json!({"board_size": {"width": 5, "height": 5}});
        for next in [at((2, 1)), at((1, 0)), at((4, 4)), json!({"pass_turn": {}})] {
            let request = json!({"settings": settings, "moves": ko, "next_move": next});
            self.ask("kuro", "ValidateMove", request);
        }
    }
}

//! A variant's rules in a few sentences, for people.

use crate::morris::rules::{
    Blocked, Color, DrawRules, FullBoard, PlacingMill, Protection, Rules, Variant,
};

impl Variant {
    /// The rules, as paragraphs: moving, mills, and the end of the game.
    pub(crate) fn rules_text(&self, draws: DrawRules) -> [String; 3] {
        let rules = self.rules();
        [moving(rules), mills(rules), game_end(rules, draws)].map(|sentences| sentences.join(" "))
    }
}

/// The sentences that apply.
fn those_that_apply<const N: usize>(sentences: [(bool, &str); N]) -> Vec<String> {
    let applying = sentences.into_iter().filter(|&(applies, _)| applies);
    applying.map(|(_, sentence)| sentence.to_owned()).collect()
}

fn moving(rules: &Rules) -> Vec<String> {
    let start = format!("Each side has {} men, and White starts.", rules.men);
    let turn = if rules.slide_while_placing {
        "On each turn a side either places a man on a free point, or slides one along a line to the next free point."
    } else {
        "On each turn a side places a man on a free point. Once it has none left to place, it slides one along a line to the next free point."
    };
    those_that_apply([
        (true, &start),
        (true, turn),
        (
            rules.first_to_slide == Color::Black,
            "Black makes the first slide, straight after its last placement.",
        ),
        (
            rules.flying && (!rules.first_mill_wins || rules.men == 3),
            "A side that is down to three men may fly to any free point.",
        ),
    ])
}

fn mills(rules: &Rules) -> Vec<String> {
    let line = if rules.board.has_diagonal_mills() {
        "a line, diagonals included,"
    } else {
        "a line"
    };
    if rules.first_mill_wins {
        return vec![format!(
            "Three men in {line} are a mill, and the first side to close one wins."
        )];
    }
    let mill = format!(
        "Three men in {line} are a mill, and closing one takes an enemy man from the board."
    );
    let protection = match rules.protection {
        Protection::UnlessAll => {
            "A man in a mill is safe, unless all of that side's men on the board are in mills."
        }
        Protection::None => "A man in a mill may be taken like any other.",
        Protection::Always => {
            "A man in a mill is always safe, so a mill takes nothing if every enemy man is in one."
        }
    };
    let placing_mill = match rules.placing_mill {
        PlacingMill::Takes => "",
        PlacingMill::TakesFromHand => {
            "A mill closed by a placement takes a man from the enemy's hand instead, unless that hand is empty."
        }
        PlacingMill::BlocksPoint => {
            "Nobody may place on a point from which a man was taken. Such points are free again when placing ends."
        }
        PlacingMill::CountsAtEnd => {
            "A mill closed by a placement takes nothing. When placing ends, each side takes as many men as the side with fewer mills has mills, \
             but at least one, and a side with more mills takes one more. If neither has a mill, each removes one of its own men. White removes first."
        }
    };
    those_that_apply([
        (true, &mill),
        (
            rules.double_mill_takes_two,
            "A move that closes several mills takes a man for each.",
        ),
        (true, protection),
        (!placing_mill.is_empty(), placing_mill),
        (
            rules.remill_ban,
            "A man that has just moved into a mill may not go straight back on its side's next turn to close another.",
        ),
        (
            rules.one_time_mills,
            "A mill takes nothing if its side has already taken men with mills on all three of its points.",
        ),
        (
            rules.intervention,
            "A man that arrives between two enemy men on a line takes both, and any mill that it closes takes nothing.",
        ),
    ])
}

fn game_end(rules: &Rules, draws: DrawRules) -> Vec<String> {
    let blocked = match rules.blocked {
        Blocked::Loses => "A side that cannot move loses.",
        Blocked::Draws => "If a side cannot move, the game is drawn.",
        Blocked::Passes => {
            "A side that cannot move passes, and if neither can move the game is drawn."
        }
    };
    let full_board = match rules.full_board {
        FullBoard::Draw => "If placing fills the board, the game is drawn.",
        FullBoard::WhiteLoses => "If placing fills the board, White loses.",
        FullBoard::WhiteTakes => "If placing fills the board, White takes a man and Black slides.",
        FullBoard::BothTake => {
            "If placing fills the board, White takes a man, Black takes one, and White slides."
        }
    };
    let can_fill = rules.can_fill_board() && rules.placing_mill != PlacingMill::CountsAtEnd;
    let repetitions = format!(
        "The game is drawn when a position has occurred {} times.",
        draws.repetitions
    );
    let plies = format!(
        "The game is drawn after {} plies (turns of either side) with no placement and no capture.",
        draws.plies
    );
    let endgame = format!(
        "Once placing is over and a side has three men, {} such plies draw it.",
        rules.endgame_draw_plies
    );
    those_that_apply([
        (
            !rules.first_mill_wins,
            "A side with fewer than three men loses.",
        ),
        (true, blocked),
        (can_fill, full_board),
        (draws.repetitions != 0, &repetitions),
        (draws.plies != 0, &plies),
        (
            (1..draws.plies).contains(&rules.endgame_draw_plies),
            &endgame,
        ),
    ])
}

//! Makes up commands, and follows the engine's state to know what each is owed.

use std::time::Duration;

use moriarty::{Game, Outcome};
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::audit::{ERROR, Exchange, Expected, PERFT_CUT_SHORT};
use super::samples::{
    BAD_GOS, BAD_POSITIONS, COMMITMENT, DIALECTS, LONG_LIMITS, NONSENSE, OPTIONS, PIECE_LISTS,
    POSITIONS, REVEAL, SHORT_LIMITS, VARIANTS,
};

/// A way to add a command, and how often it is taken.
type Generator = (fn(&mut Client), u32);

const RACES: [Generator; 6] = [
    (Client::go, 32),
    (Client::bad_go, 4),
    (Client::stop, 14),
    (Client::ponder_hit, 14),
    (Client::is_ready, 14),
    (Client::nonsense, 10),
];

const OTHERS: [Generator; 13] = [
    (Client::query, 36),
    (Client::longer_position, 16),
    (Client::new_position, 4),
    (Client::bad_position, 1),
    (Client::play, 12),
    (Client::undo, 5),
    (Client::option, 10),
    (Client::new_game, 3),
    (Client::perft, 3),
    (Client::reveal, 4),
    (Client::look, 2),
    (Client::handshake, 1),
    (Client::nothing, 3),
];

/// The commands that the latest search waits for before it answers.
#[derive(Clone, Copy, Default, PartialEq)]
struct AwaitedCommands {
    until_stop: bool,
    until_ponder_hit: bool,
}

pub struct Client {
    rng: ChaCha8Rng,
    exchanges: Vec<Exchange>,
    no_move: &'static str,
    variant: String,
    players: usize,
    splits_captures: bool,
    /// `None` after a refused position.
    game: Option<Game>,
    /// The words after `position` that give the game's start.
    start: String,
    awaited: AwaitedCommands,
    /// A search was sent that would outlast the test, and no `stop` since.
    must_stop: bool,
}

impl Client {
    pub fn new(seed: u64) -> Self {
        Self {
            rng: ChaCha8Rng::seed_from_u64(seed),
            exchanges: Vec::new(),
            no_move: DIALECTS[0].1,
            variant: "nine".into(),
            players: 2,
            splits_captures: false,
            game: Game::new("nine").ok(),
            start: "startpos".into(),
            awaited: AwaitedCommands::default(),
            must_stop: false,
        }
    }

    /// Has the engine load all that it will keep, and make a commitment.
    pub fn warm_up(&mut self) {
        self.command("setoption name Hash value 1");
        for fen in POSITIONS {
            self.start_at(format!("fen {fen}"), fen);
            self.resend_game();
            self.is_ready();
        }
        self.command("go").search_result = Some(starting("bestmove seal:"));
    }

    /// Adds commands whose answers will all come without any more being sent.
    pub fn add_burst(&mut self) {
        let generators = [RACES.as_slice(), &OTHERS].concat();
        let count = self.rng.random_range(1..=20);
        self.add(&generators, count);
    }

    /// Like `add_burst`, with only commands that leave the game alone.
    pub fn add_races(&mut self, count: usize) {
        self.add(&RACES, count);
    }

    pub fn take_exchanges(&mut self) -> Vec<Exchange> {
        std::mem::take(&mut self.exchanges)
    }

    pub fn is_holding_search(&self) -> bool {
        self.awaited != AwaitedCommands::default()
    }

    fn add(&mut self, generators: &[Generator], count: usize) {
        for _ in 0..count {
            let generator = generators.choose_weighted(&mut self.rng, |generator| generator.1);
            generator.unwrap().0(self);
        }
        if self.must_stop {
            self.stop();
        }
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices.choose(&mut self.rng).unwrap().clone()
    }

    /// Adds a line that leaves an unbounded search running. Now and then it is untidy.
    fn beside_search(&mut self, line: impl AsRef<[u8]>) -> &mut Exchange {
        let mut line = line.as_ref().to_vec();
        if self.rng.random_bool(0.1) {
            let first_word = line.iter_mut().take_while(|byte| **byte != b' ');
            first_word.for_each(u8::make_ascii_uppercase);
            line = [b"\t ", &line[..], b" \r"].concat();
        }
        self.exchanges.push_mut(Exchange {
            line,
            ..Exchange::default()
        })
    }

    /// Adds a line that stops an unbounded search first.
    fn command(&mut self, line: impl AsRef<[u8]>) -> &mut Exchange {
        self.awaited = AwaitedCommands::default();
        self.beside_search(line)
    }

    // Searching.

    fn go(&mut self) {
        let limits = match self.rng.random_range(0..10) {
            0 => "",
            1 => self.pick(&LONG_LIMITS),
            _ => self.pick(&SHORT_LIMITS),
        };
        let mode = self.pick(&[
            "",
            "",
            "",
            "",
            "ponder",
            "ponder",
            "infinite",
            "infinite ponder",
        ]);
        let mut line = format!("go {mode} {limits}");
        let mut awaited = AwaitedCommands {
            until_stop: mode.contains("infinite"),
            until_ponder_hit: mode.contains("ponder"),
        };
        let search_result = match self
            .game
            .as_ref()
            .map(|game| (game.outcome(), game.legal_moves()))
        {
            None => return self.refused_go(line),
            Some((Some(_), _)) => self.no_move(),
            // Only the maker of a commitment can reveal it.
            Some((None, legal)) if legal.is_empty() => return self.refused_go(line),
            Some((None, legal)) if legal[0].contains('+') => starting("bestmove seal:"),
            Some((None, legal)) if self.variant == "morra" => self.one_of(&legal),
            Some((None, mut legal)) => {
                awaited.until_stop |= limits.is_empty();
                if self.rng.random_bool(0.1) {
                    legal = vec![self.pick(&legal), self.pick(&legal)];
                    line = format!("{line} searchmoves {}", legal.join(" "));
                }
                self.one_of(&legal)
            }
        };
        // Whatever comes next meets the search at its start, in its middle or at its end.
        let pause = Duration::from_micros(self.pick(&[0, 0, 0, 20, 200, 1000]));
        let exchange = self.command(line);
        (exchange.search_result, exchange.pause) = (Some(search_result), pause);
        self.awaited = awaited;
        self.must_stop |= LONG_LIMITS.contains(&limits);
    }

    fn one_of(&self, legal: &[String]) -> Expected {
        let answers = |turn: &String| {
            let step = turn.split('x').next();
            let step = step.filter(|step| self.splits_captures && !step.is_empty());
            ["\n", " ponder "].map(|end| format!("bestmove {}{end}", step.unwrap_or(turn)))
        };
        legal.iter().flat_map(answers).collect()
    }

    fn no_move(&self) -> Expected {
        exactly(&format!("bestmove {}", self.no_move))
    }

    fn bad_go(&mut self) {
        let line = self.pick(&BAD_GOS);
        self.refused_go(line);
    }

    fn refused_go(&mut self, line: impl AsRef<[u8]>) {
        let no_move = self.no_move();
        self.command(line).refused().search_result = Some(no_move);
    }

    fn perft(&mut self) {
        let depth = self.pick(&[0, 1, 2, 2, 40]);
        let line = format!("go perft {depth}");
        if self.game.is_none() {
            self.command(line).refused();
            return;
        }
        self.command(line).search_result = Some(vec!["nodes ".into(), PERFT_CUT_SHORT.into()]);
        self.must_stop |= depth > 2;
    }

    fn stop(&mut self) {
        self.command("stop");
        self.must_stop = false;
    }

    fn ponder_hit(&mut self) {
        self.beside_search("ponderhit");
        self.awaited.until_ponder_hit = false;
    }

    fn reveal(&mut self) {
        let in_round = |game: &&Game| game.legal_moves().iter().any(|token| token == "0+0");
        if let Some(seat) = self.game.as_ref().filter(in_round).map(Game::turn) {
            self.command(format!("go seat {seat}")).search_result =
                Some(starting("bestmove seal:"));
            self.command("reveal 2").owes(starting("revealed "));
            // That played a hand which is not known here.
            self.resend_game();
        } else if self.rng.random() {
            self.command("reveal").owes(starting("revealed "));
        } else {
            let exchange = self.command("reveal 4");
            exchange.refused().owes(exactly("revealed none"));
        }
    }

    // Changing the game.

    fn new_game(&mut self) {
        let line = match self.rng.random_range(0..4) {
            0 => {
                self.variant = self.pick(&VARIANTS).into();
                format!("setoption name UCI_Variant value {}", self.variant)
            }
            _ => self
                .pick(&[
                    "ucinewgame",
                    "uginewgame",
                    "newgame",
                    "setoption name TwelveMensMorris value false",
                    "setoption name BoardFile value <empty>",
                    "setoption name Direction value cw",
                ])
                .into(),
        };
        self.command(line);
        self.start_afresh();
    }

    fn start_afresh(&mut self) {
        let fen = match self.variant.as_str() {
            "morra" => format!("morra {} 1 cw 0", vec!["-"; self.players].join(",")),
            variant => Game::new(variant).unwrap().fen(),
        };
        self.start_at("startpos".into(), &fen);
    }

    fn start_at(&mut self, start: String, fen: &str) {
        let game = Game::from_fen(fen).unwrap();
        self.variant = fen.split(' ').next().unwrap().into();
        if self.variant == "morra" {
            self.players = game.players();
        }
        (self.start, self.game) = (start, Some(game));
    }

    fn new_position(&mut self) {
        match self.rng.random_range(0..3) {
            0 if self.variant == "nine" => self.start_at(PIECE_LISTS.0.into(), PIECE_LISTS.1),
            0 | 1 => self.start_afresh(),
            _ => {
                let fen = self.pick(&POSITIONS);
                self.start_at(format!("fen {fen}"), fen);
            }
        }
        for _ in 0..self.pick(&[0, 2, 10, 40]) {
            self.play_token();
        }
        self.resend_game();
    }

    fn longer_position(&mut self) {
        if self.play_token().is_some() {
            self.resend_game();
        } else {
            self.new_position();
        }
    }

    fn resend_game(&mut self) {
        let moves = self.game.as_ref().unwrap().moves().join(" ");
        self.command(format!("position {} moves {moves}", self.start));
    }

    fn bad_position(&mut self) {
        let line = self.pick(&BAD_POSITIONS);
        self.command(line).refused();
        self.game = None;
    }

    /// Plays a random token here, unless the game is over or was refused.
    fn play_token(&mut self) -> Option<String> {
        let game = self.game.as_mut().filter(|game| game.outcome().is_none())?;
        let legal = game.legal_moves();
        let token = match legal.choose(&mut self.rng) {
            None => REVEAL,
            Some(round) if round.contains('+') && self.rng.random_bool(0.2) => COMMITMENT,
            Some(turn) => match turn.split_once('x') {
                Some((mill, _)) if !mill.is_empty() && self.rng.random() => mill,
                _ => turn,
            },
        };
        game.play(token).unwrap();
        Some(token.into())
    }

    fn play(&mut self) {
        let before = self.game.clone();
        match self.play_token() {
            Some(token) if self.rng.random_bool(0.8) => _ = self.command(format!("move {token}")),
            token => {
                let line = format!("move {} z9", token.unwrap_or_default());
                self.command(line).refused();
                self.game = before;
            }
        }
    }

    fn undo(&mut self) {
        let count = self.pick(&[1, 1, 2, 50]);
        let line = format!("undo {count}");
        if let Some(game) = self
            .game
            .as_mut()
            .filter(|game| game.moves().len() >= count)
        {
            (0..count).for_each(|_| _ = game.undo());
            self.command(line);
        } else {
            self.command(line).refused();
        }
    }

    // Everything else.

    fn query(&mut self) {
        let subjects = "fen fen moves turn p1turn gameover result state board value weather";
        let subject = self.pick(&subjects.split(' ').collect::<Vec<_>>());
        let response = response(subject, self.game.as_ref());
        let exchange = self.beside_search(format!("query {subject}"));
        match response {
            Some(response) => exchange.owes(response),
            None => exchange.refused().owes(exactly("response error")),
        };
    }

    fn option(&mut self) {
        let (name, value) = if self.rng.random_bool(0.1) {
            self.splits_captures = self.rng.random();
            ("SplitCaptures", self.splits_captures.to_string())
        } else {
            let (name, values) = self.pick(&OPTIONS);
            (name, self.pick(values).into())
        };
        self.command(format!("setoption name {name} value {value}"));
    }

    fn handshake(&mut self) {
        let handshake;
        (handshake, self.no_move) = self.pick(&DIALECTS);
        self.command(handshake)
            .owes(exactly(&format!("{handshake}ok")));
    }

    fn is_ready(&mut self) {
        self.beside_search("isready").owes(exactly("readyok"));
    }

    fn look(&mut self) {
        let (line, has_game) = (self.pick(&["d", "d", "help"]), self.game.is_some());
        let exchange = self.beside_search(line);
        if line == "d" && !has_game {
            exchange.refused();
        }
    }

    fn nonsense(&mut self) {
        let line = self.pick(&NONSENSE);
        self.beside_search(line).refused();
    }

    fn nothing(&mut self) {
        match self.pick(&["", "# go", "debug on", "register later"]) {
            no_command @ ("" | "# go") => self.beside_search(no_command),
            command => self.command(command),
        };
    }
}

/// What a query is owed, unless it is refused.
fn response(subject: &str, game: Option<&Game>) -> Option<Expected> {
    let outcome = game.and_then(Game::outcome);
    let answer = match subject {
        "gameover" => (game.is_none() || outcome.is_some()).to_string(),
        "result" => match outcome {
            Some(Outcome::Win(seat)) => format!("p{seat}win"),
            Some(Outcome::Draw) => "draw".into(),
            None => "none".into(),
        },
        "fen" => game?.fen(),
        "moves" => game?.legal_moves().join(" "),
        "turn" => game?.turn().to_string(),
        "p1turn" => (game?.turn() == 1).to_string(),
        "state" | "board" => return game.map(|_| starting("response {")),
        "value" => return game.map(|_| starting("response ")),
        _ => return None,
    };
    Some(exactly(format!("response {answer}").trim_end()))
}

fn starting(start: &str) -> Expected {
    vec![start.into()]
}

fn exactly(line: &str) -> Expected {
    vec![format!("{line}\n")]
}

impl Exchange {
    fn owes(&mut self, reply: Expected) -> &mut Self {
        self.replies.push(reply);
        self
    }

    fn refused(&mut self) -> &mut Self {
        self.owes(starting(ERROR))
    }
}

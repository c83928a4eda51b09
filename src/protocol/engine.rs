//! Executes commands. The engine has no threads and reads no stream: it queues its replies, and
//! hands slow work to its caller as a [`Task`].

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use rand::rngs::ChaCha20Rng;
use rand::{RngExt, SeedableRng};
use serde_json::json;

use super::command::{Command, CommandKind, Go, Query};
use super::dialect::{self, Dialect};
use super::error::CommandError;
use super::game::CurrentGame;
use super::morra_engine::{MorraEngine, PendingSolve, SolvePurpose, SolveStep};
use super::options::{self, Setting, Settings};
use super::reply::{Reply, ReplyFormat};
use super::response::Response;
use super::system;
use super::task::{SharedSearcher, Task, TaskEvent, TaskResult};
use crate::any::{self, Game, Move, Rules, Seat};
use crate::morra::player::Player;
use crate::morra::{self, SolutionCache};
use crate::morris::{self, Searcher, Signals, TablebaseCache, TimeSource};
use crate::yielding::YIELDS;

/// What the engine is doing, which decides the commands that it can execute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    Idle,
    /// A command waits for a Morra solve, and every later one waits behind it.
    Solving,
    /// A search will answer by itself.
    Bounded,
    /// A search will not answer until it is told to.
    Unbounded,
}

/// A `go` that has yet to answer.
#[derive(Default)]
struct PendingGo {
    waits_for_stop: bool,
    waits_for_ponder_hit: bool,
    /// The last reply, once it is known.
    answer: Option<Reply>,
}

pub struct Engine {
    dialect: &'static Dialect,
    settings: Settings,
    current: CurrentGame,
    searcher: SharedSearcher,
    tablebases: TablebaseCache,
    morra: MorraEngine,
    go: Option<PendingGo>,
    solve: Option<PendingSolve>,
    /// The task that the caller has yet to take.
    task: Option<Task>,
    /// The signals of the latest task.
    signals: Arc<Signals>,
    replies: Vec<Reply>,
    /// The source of the searcher's seeds, whenever `Seed` is 0.
    entropy: ChaCha20Rng,
    /// Whether a Morra solve prints how far it has got.
    pub reports_progress: bool,
}

impl Engine {
    /// Whoever knows `entropy` can predict the Morra hands, so it must be secure randomness.
    pub fn new(entropy: [u8; 32], clock: impl TimeSource + 'static) -> Result<Self, CommandError> {
        let settings = Settings::default();
        let mut searcher =
            Searcher::with_hash(settings.hash_megabytes).map_err(CommandError::Hash)?;
        searcher.set_time_source(clock);
        let folder = system::default_tables_folder();
        let mut entropy = ChaCha20Rng::from_seed(entropy);
        let mut engine = Self {
            dialect: &dialect::UCI,
            settings,
            current: CurrentGame::new()?,
            searcher: SharedSearcher::new(searcher),
            tablebases: TablebaseCache::new(folder.clone()),
            morra: MorraEngine {
                player: Player::new(entropy.random()),
                solutions: SolutionCache::new(folder),
            },
            go: None,
            solve: None,
            task: None,
            signals: Arc::default(),
            replies: Vec::new(),
            entropy,
            reports_progress: false,
        };
        engine.seed_searcher();
        Ok(engine)
    }

    // What the session calls.

    pub fn activity(&self) -> Activity {
        match &self.go {
            _ if self.solve.as_ref().is_some_and(|solve| !solve.is_search) => Activity::Solving,
            Some(go) if go.waits_for_stop || go.waits_for_ponder_hit => Activity::Unbounded,
            Some(_) => Activity::Bounded,
            None => Activity::Idle,
        }
    }

    /// Whether a command may be executed now, and need not wait.
    pub fn can_execute(&self, command: &Command) -> bool {
        match self.activity() {
            Activity::Idle => true,
            Activity::Solving => false,
            Activity::Bounded => matches!(command, Command::IsReady | Command::PonderHit),
            Activity::Unbounded => {
                let must_wait =
                    matches!(command, Command::Query(query) if self.awaits_task(*query));
                self.leaves_search_running(command) && !must_wait
            }
        }
    }

    /// Whether a query needs a solution that the task is still working on.
    fn awaits_task(&self, query: Query) -> bool {
        if self.solve.is_some() {
            return self.purpose_of(query).is_some();
        }
        // On a thread of its own, the session can simply block until the tablebase is there.
        YIELDS && matches!(query, Query::Value | Query::Values) && self.tablebases.is_loading()
    }

    /// Whether a command can be answered without stopping an unbounded search.
    pub fn leaves_search_running(&self, command: &Command) -> bool {
        use CommandKind::{IsReady, Other};
        match command {
            Command::IsReady
            | Command::PonderHit
            | Command::Query(_)
            | Command::Records(_)
            | Command::Display
            | Command::Help => true,
            Command::Malformed { kind, .. } => matches!(kind, IsReady | CommandKind::Query | Other),
            // Like any other option with a wrong value, it is refused at once.
            Command::SetOption(Setting::Variant { name, .. }) => {
                self.current.variant_named(name).is_err()
            }
            _ => false,
        }
    }

    /// Executes a command that [`Self::can_execute`] allows.
    pub fn execute(&mut self, command: Command) {
        let kind = command.kind();
        if let Err(error) = self.try_execute(command) {
            self.refuse(kind, error);
        }
    }

    /// The slow work that is now due. The caller runs it, passes its events to [`Self::report`],
    /// and ends with [`Self::finish`] or [`Self::fail_to_start`].
    pub fn take_task(&mut self) -> Option<(Task, Arc<Signals>)> {
        Some((self.task.take()?, Arc::clone(&self.signals)))
    }

    pub fn report(&mut self, event: TaskEvent) {
        if let Some(solve) = &mut self.solve {
            solve.is_waiting_for_lock = matches!(event, TaskEvent::WaitingForLock);
        }
        match event {
            TaskEvent::Info(info) => self.replies.push(Reply::Info(info)),
            TaskEvent::WaitingForLock => self.replies.push(Reply::WaitingForLock),
            TaskEvent::Solving(progress) if self.reports_progress => {
                self.replies.push(Reply::Solving(progress));
            }
            TaskEvent::Solving(_) => {}
        }
    }

    pub fn finish(&mut self, result: TaskResult) {
        match result {
            TaskResult::Search(best, ponder) => {
                let ponder = ponder.filter(|_| self.settings.ponder);
                self.answer_go(Reply::BestMove(best.map(Move::Morris), ponder));
            }
            TaskResult::Perft(Some(counts)) => self.answer_go(Reply::Perft(counts)),
            TaskResult::Perft(None) => self.answer_go(Reply::Error(CommandError::PerftStopped)),
            TaskResult::Solve(solution) => {
                if let (Some(solve), Some(game)) = (self.solve.take(), self.current.morra()) {
                    match self.morra.resume(game, &solve, solution) {
                        Ok(step) => self.take_step(step),
                        Err(error) => self.refuse(solve.purpose.kind(), error),
                    }
                }
            }
        }
    }

    /// Refuses the command whose task could not be run.
    pub fn fail_to_start(&mut self, is_perft: bool, cause: io::Error) {
        let kind = match self.solve.take() {
            Some(solve) => solve.purpose.kind(),
            None if is_perft => {
                self.go = None;
                CommandKind::Other
            }
            None => CommandKind::Go,
        };
        self.refuse(kind, CommandError::SearchThread(cause));
    }

    /// Cuts short a search. A solve is cut short only if its command can be answered without it.
    pub fn stop(&mut self) {
        if self.solve.as_ref().is_none_or(PendingSolve::obeys_stop) {
            self.signals.stop();
        }
        if self.activity() != Activity::Solving
            && let Some(go) = &mut self.go
        {
            (go.waits_for_stop, go.waits_for_ponder_hit) = (false, false);
        }
    }

    /// Solves the tables that a timed search would leave to a background thread. This is for a
    /// caller that has no such thread.
    #[cfg(feature = "cooperative")]
    pub fn prepare_tablebases(&self) {
        if let (Activity::Idle, Ok(Game::Morris(game))) = (self.activity(), self.current.game()) {
            self.tablebases.prepare(game);
        }
    }

    /// Writes the replies that are due, and tells whether an error was among them.
    pub fn write_replies(&mut self, output: &mut impl Write) -> io::Result<bool> {
        let is_due = |go: &mut PendingGo| {
            go.answer.is_some() && !go.waits_for_stop && !go.waits_for_ponder_hit
        };
        let answer = self.go.take_if(is_due).and_then(|go| go.answer);
        let table_errors = self.tablebases.take_errors().into_iter();
        let table_errors = table_errors.map(|error| Reply::Error(CommandError::UnusedTable(error)));
        let format = ReplyFormat {
            dialect: self.dialect,
            settings: &self.settings,
            current: &self.current,
        };
        let mut has_error = false;
        for reply in table_errors.chain(self.replies.drain(..)).chain(answer) {
            let text = format.display(&reply);
            log::debug!("> {text}");
            writeln!(output, "{text}")?;
            has_error |= matches!(reply, Reply::Error(_));
        }
        output.flush()?;
        Ok(has_error)
    }

    // Commands.

    fn try_execute(&mut self, command: Command) -> Result<(), CommandError> {
        if matches!(
            command,
            Command::NewGame | Command::Position { .. } | Command::Move(_) | Command::Go(_)
        ) {
            self.current.forget_awaited_variant();
        }
        match command {
            Command::Handshake(dialect) => {
                self.dialect = dialect;
                self.replies.push(Reply::Handshake);
            }
            Command::IsReady => self.prepare()?,
            Command::SetOption(setting) => self.set_option(setting)?,
            Command::NewGame => self.new_game(|_| {})?,
            Command::Position { start, moves } => {
                self.current.set_position(start, moves)?;
                self.observe();
            }
            Command::Move(moves) => {
                self.current.play(&moves)?;
                self.observe();
            }
            Command::Undo(count) => self.undo(count)?,
            Command::Go(go) => self.go(*go)?,
            Command::Perft(depth) => {
                let game = self.current.game()?.clone();
                self.go = Some(PendingGo::default());
                self.start(Task::Perft { game, depth });
            }
            Command::Reveal { seat, other_hand } => self.reveal(seat, other_hand)?,
            Command::Stop | Command::Quit => self.stop(),
            Command::PonderHit => {
                self.signals.ponder_hit();
                if let Some(go) = &mut self.go {
                    go.waits_for_ponder_hit = false;
                }
            }
            Command::Query(query) => self.query(query)?,
            Command::Records(file) => {
                let records = json!(self.current.records(file.as_deref())?);
                self.replies.push(Reply::Response(Response::Json(records)));
            }
            Command::Display => {
                let drawing = self.current.game()?.drawing();
                self.replies.push(Reply::Drawing(drawing));
            }
            Command::Help => self.replies.push(Reply::Help),
            Command::Malformed { cause, .. } => return Err(cause.into()),
            Command::Ignored => {}
        }
        Ok(())
    }

    /// Queues an error, and then the reply that the sender of this kind of command waits for.
    fn refuse(&mut self, kind: CommandKind, error: CommandError) {
        self.replies.push(Reply::Error(error));
        match kind {
            CommandKind::IsReady => self.replies.push(Reply::ReadyOk),
            CommandKind::Go => {
                self.go = None;
                self.replies.push(Reply::BestMove(None, None));
            }
            CommandKind::Query => self.replies.push(Reply::Response(Response::Error)),
            CommandKind::Reveal => self.replies.push(Reply::Revealed(None, None)),
            CommandKind::Position => self.current.clear(),
            CommandKind::Other => {}
        }
    }

    fn start(&mut self, task: Task) {
        (self.task, self.signals) = (Some(task), Arc::default());
    }

    fn undo(&mut self, count: usize) -> Result<(), CommandError> {
        let rounds_begun = self.current.morra().map(morra::Game::rounds_begun);
        self.current.undo(count)?;
        if let (Some(game), Some(rounds_begun), 1..) = (self.current.morra(), rounds_begun, count) {
            self.morra.player.take_back(game, rounds_begun);
        }
        Ok(())
    }

    /// Does the slow work that the current game needs, so that it is not done on the clock.
    fn prepare(&mut self) -> Result<(), CommandError> {
        match self.current.game() {
            _ if self.go.is_some() => {}
            Ok(Game::Morris(game)) => {
                self.tablebases.prepare(game);
                self.searcher.lock().prepare(game);
            }
            Ok(Game::Morra(_)) => return self.solve_for(SolvePurpose::IsReady),
            Err(_) => {}
        }
        self.replies.push(Reply::ReadyOk);
        Ok(())
    }

    fn go(&mut self, go: Go) -> Result<(), CommandError> {
        let Go {
            mut limits,
            search_moves,
            seat,
        } = go;
        let game = self.current.game()?;
        let is_morris_search = matches!(game, Game::Morris(_)) && game.outcome().is_none();
        self.go = Some(PendingGo {
            waits_for_stop: limits.infinite || (is_morris_search && !limits.is_bounded()),
            waits_for_ponder_hit: limits.ponder,
            answer: None,
        });
        if let Some(outcome) = game.outcome() {
            self.replies
                .extend(Reply::final_score(outcome, game.turn()));
            self.answer_go(Reply::BestMove(None, None));
            return Ok(());
        }
        match game {
            Game::Morris(_) if seat.is_some() => Err(CommandError::MorraOnly("seat")),
            Game::Morris(game) => {
                limits.search_moves = game
                    .position()
                    .parse_alternatives(&search_moves)
                    .map_err(any::Error::from)?;
                *self.searcher.lock().options_mut() = self.settings.search;
                self.start(Task::Search {
                    game: game.clone(),
                    limits,
                    searcher: self.searcher.clone(),
                    tablebases: self.tablebases.clone(),
                });
                Ok(())
            }
            Game::Morra(_) if !search_moves.is_empty() => {
                Err(CommandError::MorrisOnly("searchmoves"))
            }
            Game::Morra(_) => self.solve_for(SolvePurpose::Go(seat)),
        }
    }

    /// Gives the pending `go` its last reply, which is written once nothing holds it back.
    fn answer_go(&mut self, reply: Reply) {
        if let Some(go) = &mut self.go {
            go.answer = Some(reply);
        }
    }

    fn query(&mut self, query: Query) -> Result<(), CommandError> {
        if let Some(purpose) = self.purpose_of(query) {
            return self.solve_for(purpose);
        }
        let response = Response::for_query(query, &self.current, &self.tablebases)?;
        self.replies.push(Reply::Response(response));
        Ok(())
    }

    // Morra.

    /// Why a query needs the Morra solution, if it does.
    fn purpose_of(&self, query: Query) -> Option<SolvePurpose> {
        SolvePurpose::of_query(query, self.current.morra()?)
    }

    fn solve_for(&mut self, purpose: SolvePurpose) -> Result<(), CommandError> {
        let game = self.current.morra().ok_or(CommandError::NoPosition)?;
        let step = self.morra.begin(game, purpose)?;
        self.take_step(step);
        Ok(())
    }

    /// Starts the solve that a command needs, or queues its answer.
    fn take_step(&mut self, step: SolveStep) {
        match step {
            SolveStep::Wait(solve, task) => {
                self.solve = Some(solve);
                self.start(*task);
            }
            SolveStep::Answer(mut replies) => {
                if let Some(best) = replies.pop_if(|last| matches!(last, Reply::BestMove(..))) {
                    self.answer_go(best);
                }
                self.replies.extend(replies);
            }
        }
    }

    /// Reveals the latest commitment, of one seat or of any, and plays its round if the other hand
    /// is given.
    fn reveal(&mut self, seat: Option<Seat>, other_hand: Option<u8>) -> Result<(), CommandError> {
        let reply = if let Some(other_hand) = other_hand {
            let Game::Morra(game) = self.current.game_to_extend(1)? else {
                return Err(CommandError::MorraOnly("reveal"));
            };
            let (secret, hands) = self.morra.player.reveal_and_play(game, seat, other_hand)?;
            Reply::Revealed(Some(secret), Some(hands))
        } else {
            Reply::Revealed(Some(self.morra.player.reveal(seat)?), None)
        };
        self.replies.push(reply);
        Ok(())
    }

    /// Lets the Morra player learn from the game as it now stands.
    fn observe(&mut self) {
        if let Some(game) = self.current.morra() {
            self.morra.player.observe(game);
        }
    }

    // Options.

    /// A refused option changes nothing.
    fn set_option(&mut self, setting: Setting) -> Result<(), CommandError> {
        let Self {
            current, settings, ..
        } = self;
        match setting {
            Setting::Variant { option, name } => {
                let variant = current.choose_variant(option, name)?;
                self.new_game(|rules| rules.variant = variant)?;
            }
            Setting::VariantPath(path) => self.set_variant_file(path)?,
            Setting::TwelveMen(on) => {
                current.forget_awaited_variant();
                self.new_game(|rules| options::switch_twelve_men(rules, on))?;
            }
            Setting::BoardFile(None) => {
                self.new_game(|rules| rules.board = morra::Board::built_in())?;
            }
            Setting::BoardFile(Some(path)) => {
                let board = system::read_file(&path, morra::Board::read)
                    .map_err(|cause| CommandError::BoardFile { path, cause })?;
                self.new_game(|rules| rules.board = Arc::new(board))?;
            }
            Setting::Players(players) => self.new_game(|rules| rules.players = players)?,
            Setting::Direction(way) => self.new_game(|rules| rules.direction = way)?,

            Setting::DrawPlies(plies) => current.set_draw_rules(|rules| rules.draws.plies = plies),
            Setting::DrawRepetitions(times) => {
                current.set_draw_rules(|rules| rules.draws.repetitions = times);
            }
            Setting::MaxRounds(most) => current.set_draw_rules(|rules| rules.max_rounds = most),

            Setting::MultiPv(lines) => settings.search.multi_pv = lines,
            Setting::MoveOverhead(overhead) => settings.search.move_overhead = overhead,
            Setting::OwnBook(on) => settings.search.own_book = on,
            Setting::Traps(on) => settings.search.traps = on,
            Setting::ShowWdl(on) => settings.show_wdl = on,
            Setting::Ponder(on) => settings.ponder = on,
            Setting::SplitCaptures(on) => settings.split_captures = on,
            Setting::Skill(skill) => {
                settings.search.skill = skill;
                self.reset_searcher();
            }
            Setting::Seed(seed) => {
                settings.seed = seed;
                self.seed_searcher();
                self.morra.player.set_seed(seed);
            }

            Setting::Style(style) => self.morra.player.set_style(style),
            Setting::Risk(risk) => self.morra.player.set_risk(risk),
            Setting::Opponent(name) => self.morra.player.set_opponent(&name),

            Setting::Hash(megabytes) => self.set_hash(megabytes).map_err(CommandError::Hash)?,
            Setting::Threads(threads) => {
                if threads > settings.search.threads {
                    system::check_threads(threads)
                        .map_err(|cause| CommandError::Threads { threads, cause })?;
                }
                settings.search.threads = threads;
            }
            Setting::TablePath(folder) => {
                if let Some(path) = folder.clone() {
                    system::check_folder(&path)
                        .map_err(|cause| CommandError::TablesFolder { path, cause })?;
                }
                self.morra.solutions.set_folder(folder.clone());
                self.tablebases = TablebaseCache::new(folder);
                self.reset_searcher();
            }
        }
        Ok(())
    }

    fn set_variant_file(&mut self, path: Option<PathBuf>) -> Result<(), CommandError> {
        let variants = match path {
            Some(path) => system::read_file(&path, morris::Variants::read)
                .map_err(|cause| CommandError::VariantFile { path, cause })?,
            None => morris::Variants::default(),
        };
        if let Some(variant) = self.current.set_variants(variants) {
            self.replies.push(Reply::NewGame(variant.clone()));
            self.new_game(|rules| rules.variant = variant)?;
        }
        Ok(())
    }

    fn set_hash(&mut self, megabytes: usize) -> io::Result<()> {
        let grows = megabytes > self.settings.hash_megabytes;
        let reserve = || system::reserve_search_memory(self.settings.search.threads);
        // A larger table must leave enough memory for the search itself.
        let _kept_free = grows.then(reserve).transpose()?;
        self.searcher.lock().set_hash(megabytes)?;
        self.settings.hash_megabytes = megabytes;
        Ok(())
    }

    /// Starts a new game, under the current rules as `change` leaves them.
    fn new_game(&mut self, change: impl FnOnce(&mut Rules)) -> Result<(), CommandError> {
        self.current.restart(change)?;
        self.reset_searcher();
        self.morra.player.new_game();
        self.observe();
        Ok(())
    }

    fn reset_searcher(&mut self) {
        self.searcher.lock().new_game();
        self.seed_searcher();
    }

    /// The searcher has no randomness of its own, so `Seed 0` gives it a random seed.
    fn seed_searcher(&mut self) {
        self.searcher.lock().set_seed(match self.settings.seed {
            0 => self.entropy.random(),
            seed => seed,
        });
    }
}

//! A position: a variant, a state and its clocks, with checked play.

use std::ops::ControlFlow;

use super::bitboard::{Bitboard, Point};
use super::fast::Layout;
use super::general::State;
use super::keys::{Color, PlacingMill, Protection, Rules};
use super::moves::{Action, Move, MoveError, MoveErrorKind};
use super::outcome::Outcome;
use super::variant::Variant;

/// The men, the hands, the side to move and the clocks. A [`Game`](super::Game) adds the history.
///
/// It parses from and displays as the text that the protocol calls a `fen`.
///
/// ```
/// use moriarty::morris::{Color, Position};
///
/// let mut position = Position::start("six".parse()?);
/// position.play(position.parse_move("a1")?)?;
/// assert_eq!(position.to_string(), "six .../.../..../.../W.. b 5 6 0 1");
/// assert_eq!((position.turn(), position.legal_moves().len()), (Color::Black, 15));
/// assert!(position.parse_move("a1").is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub(in crate::morris) variant: Variant,
    pub(in crate::morris) state: State,
    pub(in crate::morris) clock: u32,
    pub(in crate::morris) move_number: u32,
}

impl Position {
    /// The empty board, with White to move.
    #[must_use]
    pub fn start(variant: Variant) -> Self {
        let state = State::new([Bitboard::EMPTY; 2], [variant.rules().men; 2], Color::White);
        Self {
            variant,
            state,
            clock: 0,
            move_number: 1,
        }
    }

    /// A position with this layout and no plies used. White moves unless the hands say otherwise.
    pub(crate) fn of_layout(variant: Variant, layout: Layout) -> Self {
        let turn = if layout.mover_hand > layout.other_hand {
            Color::Black
        } else {
            Color::White
        };
        let white = if turn == Color::White {
            layout
        } else {
            layout.swapped()
        };
        Self {
            state: State::new(
                [white.mover, white.other],
                [white.mover_hand, white.other_hand],
                turn,
            ),
            ..Self::start(variant)
        }
    }

    /// The variant that is played.
    #[must_use]
    pub fn variant(&self) -> &Variant {
        &self.variant
    }

    /// The side to move. In some variants a side can have two turns in a row.
    #[must_use]
    pub fn turn(&self) -> Color {
        self.state.turn
    }

    /// A side's men on the board.
    #[must_use]
    pub fn men(&self, color: Color) -> Bitboard {
        self.state.men[color as usize]
    }

    /// How many men a side has yet to place.
    #[must_use]
    pub fn hand(&self, color: Color) -> u8 {
        self.state.hands[color as usize]
    }

    /// The points on which nobody may place, in a variant that blocks points.
    #[must_use]
    pub fn blocked(&self) -> Bitboard {
        self.state.blocked
    }

    /// Whether the side to move must remove a man before anything else happens.
    #[must_use]
    pub fn owes_capture(&self) -> bool {
        self.state.owes_removal()
    }

    /// The plies since a placement or a removal, like the halfmove clock of chess.
    #[must_use]
    pub fn clock(&self) -> u32 {
        self.clock
    }

    /// The move number, which starts at 1 and rises after each of Black's turns.
    #[must_use]
    pub fn move_number(&self) -> u32 {
        self.move_number
    }

    pub(crate) fn rules(&self) -> &Rules {
        self.variant.rules()
    }

    /// A hash of all that decides whether two positions are the same one repeated.
    pub(crate) fn key(&self) -> u64 {
        self.state.key()
    }

    pub(crate) fn layout(&self) -> Layout {
        self.state.layout()
    }

    /// A side's men, on the board and in hand together.
    pub(crate) fn material(&self, color: Color) -> u32 {
        self.state.material(color)
    }

    /// Whether a move is a flight by a side that still has a man in hand.
    pub(crate) fn is_flight_with_a_man_in_hand(&self, played: Move) -> bool {
        let step = played.from().zip(played.to());
        self.hand(self.turn()) > 0
            && step.is_some_and(|(from, to)| !self.variant.board().neighbours(from).contains(to))
    }

    pub(crate) fn man_on(&self, point: Point) -> Option<Color> {
        Color::BOTH
            .into_iter()
            .find(|&color| self.men(color).contains(point))
    }

    #[must_use]
    pub(crate) fn with_no_plies_used(self) -> Self {
        Self { clock: 0, ..self }
    }

    /// How the game has ended, leaving aside the draws by repetition and by count.
    #[must_use]
    pub fn outcome(&self) -> Option<Outcome> {
        self.rules().outcome(&self.state)
    }

    /// Whether the end of placing, or the removals that follow it, can come within the given number
    /// of `plies`. Only then can a side have two turns in a row, or lose by its own move.
    pub(crate) fn may_end_placing_within(&self, plies: u32) -> bool {
        let [white, black] = self.state.hands.map(u32::from);
        let is_ahead = !self.state.is_placing_over() || self.owes_capture();
        is_ahead && white + black <= plies && self.variant.fast_rules().is_none()
    }

    /// The most turns that the side to move can have in the next `plies` plies, where `plies` is at
    /// least 1.
    pub(crate) fn own_turns_within(&self, plies: u32) -> u32 {
        let (rules, state) = (self.rules(), &self.state);
        let placing_plies =
            u32::from(state.hands[0] + state.hands[1]) + u32::from(self.owes_capture());
        if plies <= placing_plies || !self.may_end_placing_within(plies) {
            return plies.div_ceil(2);
        }
        let takes_on_full_board = rules.takes_on_full_board();
        // A turn of removals alone is skipped if no man may be taken.
        let may_skip_a_turn = rules.protection == Protection::Always
            && (takes_on_full_board || rules.placing_mill == PlacingMill::CountsAtEnd);
        let black_moves_twice = rules.first_to_slide == Color::Black
            && (!state.is_placing_over() || state.ends_placing);
        match self.turn() {
            _ if may_skip_a_turn => plies / 2 + 1,
            Color::Black if black_moves_twice => plies / 2 + 1,
            Color::White if black_moves_twice && !takes_on_full_board => plies / 2,
            _ => plies.div_ceil(2),
        }
    }

    /// Every way to play or to finish this turn, with each order of removals as a move of its own.
    /// The draws by repetition and by count play no part.
    ///
    /// A turn with many removals has very many orders. [`Self::legal_actions`] is always short.
    #[must_use]
    pub fn legal_moves(&self) -> Vec<Move> {
        self.first_legal_moves(usize::MAX)
    }

    /// The first of the [`Self::legal_moves`], up to `most` of them.
    pub(crate) fn first_legal_moves(&self, most: usize) -> Vec<Move> {
        let mut moves = Vec::new();
        if self.outcome().is_some() {
            return moves;
        }
        if let Some(fast) = self.variant.fast_rules()
            && !self.owes_capture()
        {
            let packed = fast.moves(self.layout());
            return packed.iter().take(most).map(|&it| it.into()).collect();
        }
        let _ = self.complete_turn(&self.state, Move::PASS, &mut |turn| {
            if moves.len() == most {
                return ControlFlow::Break(());
            }
            moves.push(turn);
            ControlFlow::Continue(())
        });
        moves
    }

    fn complete_turn(
        &self,
        state: &State,
        so_far: Move,
        visit: &mut impl FnMut(Move) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut flow = ControlFlow::Continue(());
        self.rules().for_each_action(state, |action| {
            if flow.is_continue() {
                let next = self.rules().after(state, action);
                flow = if next.continues_turn_of(state.turn) {
                    self.complete_turn(&next, so_far.then(action), visit)
                } else {
                    visit(so_far.then(action))
                };
            }
        });
        flow
    }

    /// Every legal single action: a placement, a slide, one removal or a pass. The turn goes on
    /// after one that leaves a removal owed.
    #[must_use]
    pub fn legal_actions(&self) -> Vec<Move> {
        let mut actions = Vec::new();
        if self.outcome().is_none() {
            self.rules()
                .for_each_action(&self.state, |action| actions.push(action.into()));
        }
        actions
    }

    /// Plays a turn, or the start of one whose removals are to follow.
    ///
    /// # Errors
    ///
    /// If the move is not legal. The position is then unchanged.
    pub fn play(&mut self, played: Move) -> Result<(), MoveError> {
        let state = self
            .check(played)
            .map_err(|cause| self.move_error(played, cause))?;
        self.advance(played, state);
        Ok(())
    }

    /// The position after a move that is known to be legal.
    #[must_use]
    pub(crate) fn after(&self, played: Move) -> Self {
        let mut next = self.clone();
        let state = played.actions().fold(self.state, |state, action| {
            self.rules().after(&state, action)
        });
        next.advance(played, state);
        next
    }

    /// Moves on to `state`, which `played` leads to.
    #[inline]
    pub(super) fn advance(&mut self, played: Move, state: State) {
        let ends_turn = !state.continues_turn_of(self.turn());
        self.clock = if played.is_zeroing() {
            0
        } else {
            self.clock.saturating_add(ends_turn.into())
        };
        self.move_number = self
            .move_number
            .saturating_add((ends_turn && self.turn() == Color::Black).into());
        self.state = state;
    }

    pub(in crate::morris) fn move_error(&self, played: Move, cause: MoveErrorKind) -> MoveError {
        let token = self.format_move(played);
        MoveError { token, cause }
    }

    /// A move as it is written, such as `d2`, `d2-d3xg7`, `xg7xa1` or `pass`.
    #[must_use]
    pub fn format_move(&self, played: Move) -> String {
        let board = self.variant.board();
        let mut text = String::with_capacity("d2-d3xg7".len());
        if let Some(from) = played.from() {
            text.extend(board.letters(from));
            text.push('-');
        }
        if let Some(to) = played.to() {
            text.extend(board.letters(to));
        }
        for &man in played.removals() {
            text.push('x');
            text.extend(board.letters(man));
        }
        if text.is_empty() { "pass".into() } else { text }
    }

    /// The state after a turn or the start of one, or why it is not legal.
    pub(in crate::morris) fn check(&self, played: Move) -> Result<State, MoveErrorKind> {
        let checked = self.check_actions(played);
        // A legal placement or slide shows that the mover is not blocked, which is the slow test.
        let is_over = match (&checked, played.to()) {
            (Ok(_), Some(_)) => self.rules().outcome_by_men(&self.state).is_some(),
            _ => self.outcome().is_some(),
        };
        if is_over {
            Err(MoveErrorKind::GameOver)
        } else {
            checked
        }
    }

    #[inline]
    fn check_actions(&self, played: Move) -> Result<State, MoveErrorKind> {
        let rules = self.rules();
        let mut state = match (played.from(), played.to()) {
            (_, None) if played.is_capture() && self.owes_capture() => self.state,
            (_, None) if played.is_capture() => return Err(MoveErrorKind::NoRemovalOwed),
            _ if self.owes_capture() => return Err(MoveErrorKind::RemovalOwed),
            (_, None) if rules.can_move(&self.state) => return Err(MoveErrorKind::MayNotPass),
            (_, None) => rules.after(&self.state, Action::PASS),
            (from, Some(to)) => {
                self.check_step(from, to)?;
                rules.after(&self.state, Action::step(from, to))
            }
        };
        for (earlier, &man) in played.removals().iter().enumerate() {
            if !state.continues_turn_of(self.turn()) {
                return Err(self.why_nothing_is_taken(played, earlier, man));
            }
            if !rules.removable(&state).contains(man) {
                return Err(self.why_not_removable(&state, man));
            }
            state = rules.after(&state, Action::remove(man));
        }
        Ok(state)
    }

    #[inline]
    fn check_step(&self, from: Option<Point>, to: Point) -> Result<(), MoveErrorKind> {
        let (rules, state, turn) = (self.rules(), &self.state, self.turn());
        let name = |point| rules.board.name(point);
        Err(match from {
            None if self.hand(turn) == 0 => MoveErrorKind::EmptyHand(turn),
            Some(_) if !rules.may_slide(state) => MoveErrorKind::MustPlace(turn),
            Some(from) if !self.men(turn).contains(from) => MoveErrorKind::NoMan(turn, name(from)),
            _ if !rules.board.points().contains(to) => MoveErrorKind::NoSuchPoint(name(to)),
            _ if state.blocked.contains(to) => MoveErrorKind::BlockedPoint(name(to)),
            _ if !rules.free_points(state).contains(to) => MoveErrorKind::Occupied(name(to)),
            Some(from) if !rules.may_fly(state) && !rules.board.neighbours(from).contains(to) => {
                MoveErrorKind::NotAdjacent(name(from), name(to))
            }
            Some(from) if state.banned[turn as usize] == Some(Action::slide(from, to)) => {
                MoveErrorKind::RemillBan
            }
            _ => return Ok(()),
        })
    }

    fn why_not_removable(&self, state: &State, man: Point) -> MoveErrorKind {
        let owner = if state.removes_own {
            state.turn
        } else {
            !state.turn
        };
        let name = self.variant.board().name(man);
        if !state.men[owner as usize].contains(man) {
            MoveErrorKind::NoMan(owner, name)
        } else if !state.targets.is_empty() && !state.targets.contains(man) {
            MoveErrorKind::NotFlanking(name)
        } else if self.rules().protection == Protection::Always {
            MoveErrorKind::AlwaysProtected(name)
        } else {
            MoveErrorKind::Protected(name)
        }
    }

    /// Explains a removal that comes after `earlier` others, in a turn that is already over.
    fn why_nothing_is_taken(&self, played: Move, earlier: usize, man: Point) -> MoveErrorKind {
        let (rules, turn) = (self.rules(), self.turn());
        let Some(to) = played.to().filter(|_| earlier == 0) else {
            return MoveErrorKind::TooManyRemovals;
        };
        let men = self.men(turn) & !Bitboard::from_iter(played.from()) | to.bitboard();
        let mills: Vec<_> = rules.board.mills_at(to, men).collect();
        let targets = rules
            .board
            .flanking_pair(to, self.men(!turn))
            .filter(|_| rules.intervention);
        match (targets, rules.placing_mill) {
            (Some(targets), _) => self.why_not_removable(
                &State {
                    targets,
                    ..self.state
                },
                man,
            ),
            _ if rules.first_mill_wins => MoveErrorKind::FirstMillWins,
            _ if mills.is_empty() => MoveErrorKind::NoMill,
            _ if mills
                .iter()
                .all(|mill| mill.is_subset_of(self.state.spent[turn as usize])) =>
            {
                MoveErrorKind::SpentMill
            }
            (_, PlacingMill::CountsAtEnd) if played.is_placement() => MoveErrorKind::CountsAtEnd,
            (_, PlacingMill::TakesFromHand) if played.is_placement() && self.hand(!turn) > 0 => {
                MoveErrorKind::TakesFromHand
            }
            _ => self.why_not_removable(&self.state, man),
        }
    }
}

//! The order in which commands take effect while searches come and go.

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::ops::ControlFlow;
use std::panic::resume_unwind;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;

use super::command::Command;
use super::input::{self, Request};
use super::interpreter::{Interpreter, Verdict};
use crate::engine::{Activity, Engine, Event};

/// Messages in flight; whoever sends more waits for the session.
const CHANNEL_CAPACITY: usize = 64;

/// What a session does about a refused command.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OnError {
    GoOn,
    Quit,
}

/// Speaks the protocol until `quit` or the end of input, or with [`OnError::Quit`] until the first
/// refusal, which is then the verdict. Fails only if a stream does, or if nothing can be started.
///
/// `input` is read on a thread of its own, which is gone by the return. The exception is a session
/// cut off by a refusal or by failing output: a blocked read cannot be ended, so it is left to return.
pub fn run(
    input: impl Read + Send + 'static,
    output: impl Write,
    on_error: OnError,
) -> io::Result<Verdict> {
    let (from_input, messages) = mpsc::sync_channel(CHANNEL_CAPACITY);
    let from_engine = from_input.clone();
    // A session that has ended no longer cares.
    let notify = move |event| drop(from_engine.send(Message::Engine(event)));
    let engine = Engine::new(notify).map_err(io::Error::other)?;
    let builder = thread::Builder::new().name("input".into());
    let reader = builder.spawn(move || Courier(from_input).forward(input))?;
    let mut session = Session {
        messages,
        interpreter: Interpreter::new(engine, output),
        waiting: VecDeque::new(),
        interrupts_waiting: 0,
        input: Input::Open,
        on_error,
        verdict: Verdict::Accepted,
    };
    session.run()?;
    if session.input == Input::Ended {
        reader.join().unwrap_or_else(|panic| resume_unwind(panic))?;
    }
    Ok(session.verdict)
}

enum Message {
    Request(Request),
    EndOfInput,
    Engine(Event),
}

/// Takes the input to the session, and announces its end even after a panic.
struct Courier(SyncSender<Message>);

impl Courier {
    fn forward(self, input: impl Read) -> io::Result<()> {
        let deliver = |request| match self.0.send(Message::Request(request)) {
            Ok(()) => ControlFlow::Continue(()),
            Err(_) => ControlFlow::Break(()),
        };
        input::read_requests(input, deliver)
            .map_err(|cause| io::Error::new(cause.kind(), format!("cannot read input: {cause}")))
    }
}

impl Drop for Courier {
    fn drop(&mut self) {
        let _ = self.0.send(Message::EndOfInput);
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Input {
    Open,
    /// After a refusal that ends the session, whatever else comes is ignored.
    Dismissed,
    /// The reader has met `quit` or the end of the stream.
    Ended,
}

struct Session<W> {
    /// Dropped before the engine, which waits for a search that may be blocked on sending here.
    messages: Receiver<Message>,
    interpreter: Interpreter<W>,
    waiting: VecDeque<Request>,
    /// How many of the waiting commands are `stop` or `quit`.
    interrupts_waiting: usize,
    input: Input,
    on_error: OnError,
    verdict: Verdict,
}

impl<W: Write> Session<W> {
    fn run(&mut self) -> io::Result<()> {
        while self.input == Input::Open || self.activity() != Activity::Idle {
            match self.messages.recv().expect("the engine holds a sender") {
                Message::Request(request) if self.input == Input::Open => self.enqueue(request),
                Message::Request(_) => {}
                Message::EndOfInput => self.input = Input::Ended,
                Message::Engine(event) => {
                    let verdict = self.interpreter.report(event)?;
                    self.judge(verdict);
                }
            }
            self.advance()?;
        }
        Ok(())
    }

    fn activity(&self) -> Activity {
        self.interpreter.activity()
    }

    fn enqueue(&mut self, request: Request) {
        self.interrupts_waiting += usize::from(request.command.interrupts());
        self.waiting.push_back(request);
    }

    /// Executes commands until one has to wait for the search.
    fn advance(&mut self) -> io::Result<()> {
        loop {
            let activity = self.activity();
            if let Some(next) = self
                .waiting
                .pop_front_if(|next| may_run(&next.command, activity))
            {
                self.execute(next.command)?;
                continue;
            }
            if !self.must_stop_search() {
                return Ok(());
            }
            // The command that asked for this keeps its place, so later ones follow the answer.
            let verdict = self.interpreter.execute(Command::Stop)?;
            self.judge(verdict);
            // A search that had its answer ready has ended at once.
            if self.activity() != Activity::Idle {
                return Ok(());
            }
        }
    }

    fn must_stop_search(&self) -> bool {
        let interrupted = self.interrupts_waiting > 0 || self.verdict == Verdict::Refused;
        match self.activity() {
            Activity::Idle => false,
            Activity::Bounded => interrupted,
            Activity::Unbounded => !self.waiting.is_empty() || self.input != Input::Open,
        }
    }

    fn execute(&mut self, command: Command) -> io::Result<()> {
        self.interrupts_waiting -= usize::from(command.interrupts());
        let verdict = self.interpreter.execute(command)?;
        self.judge(verdict);
        Ok(())
    }

    fn judge(&mut self, verdict: Verdict) {
        if verdict == Verdict::Refused && self.on_error == OnError::Quit {
            self.verdict = verdict;
            self.dismiss_input();
        }
    }

    fn dismiss_input(&mut self) {
        if self.input == Input::Open {
            self.input = Input::Dismissed;
        }
        self.waiting.clear();
        self.interrupts_waiting = 0;
    }
}

/// Whether the first command in line may run now.
fn may_run(command: &Command, activity: Activity) -> bool {
    let during_any_search = matches!(command, Command::IsReady | Command::PonderHit);
    match activity {
        Activity::Idle => true,
        Activity::Bounded => during_any_search,
        Activity::Unbounded => during_any_search || command.leaves_search_running(),
    }
}

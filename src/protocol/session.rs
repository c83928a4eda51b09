//! The order in which commands take effect while searches come and go.

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::sync::mpsc::{self, Receiver};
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
/// refusal, which is then the verdict. Fails only if `output` does, or if nothing can be started.
pub fn run(
    input: impl Read + Send + 'static,
    output: impl Write,
    on_error: OnError,
) -> io::Result<Verdict> {
    let (from_input, messages) = mpsc::sync_channel(CHANNEL_CAPACITY);
    let from_engine = from_input.clone();
    // Never joined: it may be blocked on a terminal when the session ends.
    thread::Builder::new().name("input".into()).spawn(move || {
        input::requests(input)
            .map(Message::Request)
            .chain([Message::EndOfInput])
            .try_for_each(|message| from_input.send(message).ok())
    })?;
    let engine = Engine::new(move |event| {
        // A session that has ended no longer cares.
        let _ = from_engine.send(Message::Engine(event));
    })
    .map_err(io::Error::other)?;
    let session = Session {
        interpreter: Interpreter::new(engine, output),
        waiting: VecDeque::new(),
        interrupts_waiting: 0,
        input_open: true,
        on_error,
        verdict: Verdict::Accepted,
    };
    session.run(&messages)
}

enum Message {
    Request(Request),
    EndOfInput,
    Engine(Event),
}

struct Session<W> {
    interpreter: Interpreter<W>,
    waiting: VecDeque<Request>,
    /// How many of the waiting commands are `stop` or `quit`.
    interrupts_waiting: usize,
    input_open: bool,
    on_error: OnError,
    verdict: Verdict,
}

impl<W: Write> Session<W> {
    fn run(mut self, messages: &Receiver<Message>) -> io::Result<Verdict> {
        while self.input_open || self.activity() != Activity::Idle {
            match messages.recv().expect("the engine holds a sender") {
                Message::Request(request) if self.input_open => self.enqueue(request),
                Message::Request(_) => {}
                Message::EndOfInput => self.input_open = false,
                Message::Engine(event) => {
                    let verdict = self.interpreter.report(event)?;
                    self.judge(verdict);
                }
            }
            self.advance()?;
        }
        Ok(self.verdict)
    }

    fn activity(&self) -> Activity {
        self.interpreter.engine.activity()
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
            Activity::Unbounded => !self.waiting.is_empty() || !self.input_open,
        }
    }

    fn execute(&mut self, command: Command) -> io::Result<()> {
        self.interrupts_waiting -= usize::from(command.interrupts());
        if command == Command::Quit {
            self.close_input();
        }
        let verdict = self.interpreter.execute(command)?;
        self.judge(verdict);
        Ok(())
    }

    fn judge(&mut self, verdict: Verdict) {
        if verdict == Verdict::Refused && self.on_error == OnError::Quit {
            self.verdict = verdict;
            self.close_input();
        }
    }

    fn close_input(&mut self) {
        self.input_open = false;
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

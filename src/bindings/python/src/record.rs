//! `Record`, and the reading of records from files.

use std::io::{self, Cursor, Read};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Mutex, PoisonError};
use std::thread;

use moriarty::bindings::{self as any, Annotation, InputFormat, ReadResult};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyBytes, PyDict, PyString};

use crate::errors::{RecordError, file_error};
use crate::game::Game;
use crate::threads::receive;
use crate::variant::Variant;

/// How many games the reading thread may be ahead by.
const READ_AHEAD: usize = 64;

/// One game with its tags and comments. `str(record)` is its PGN.
#[pyclass(module = "moriarty", frozen)]
pub struct Record {
    /// It has no tags of its own.
    core: any::Record,
    /// The tags, which may be changed. Those that give the rules are written from the game.
    #[pyo3(get)]
    tags: Py<PyDict>,
}

#[pymethods]
impl Record {
    #[new]
    #[pyo3(signature = (game, tags = None))]
    fn new(py: Python<'_>, game: &Game, tags: Option<&Bound<'_, PyAny>>) -> PyResult<Self> {
        let record = Self::wrap(py, any::Record::new(game.0.clone()))?;
        if let Some(tags) = tags {
            record.tags.call_method1(py, "update", (tags,))?;
        }
        Ok(record)
    }

    /// A new game with all of the record's moves played.
    fn game(&self) -> Game {
        Game(self.core.game.clone())
    }

    /// The result, such as "1-0", or "*" for an unfinished game.
    fn result(&self, py: Python<'_>) -> PyResult<String> {
        let result = self.tagged(py)?.result().map_err(RecordError::new_err)?;
        Ok(result.map_or_else(|| "*".into(), |result| result.to_string()))
    }

    /// The comments, each with the number of moves that come before it.
    fn comments(&self) -> Vec<(usize, String)> {
        let comment = |(moves, annotation): &(usize, Annotation)| match annotation {
            Annotation::Comment(text) => Some((*moves, text.clone())),
            _ => None,
        };
        self.core.annotations.iter().filter_map(comment).collect()
    }

    fn __str__(&self, py: Python<'_>) -> PyResult<String> {
        let record = self.tagged(py)?;
        // A result that the moves contradict would not be read back.
        record.result().map_err(RecordError::new_err)?;
        Ok(record.to_string())
    }

    fn __repr__(&self) -> String {
        let game = &self.core.game;
        format!("<Record of {} moves of {}>", game.length(), game.variant())
    }
}

impl Record {
    fn wrap(py: Python<'_>, mut core: any::Record) -> PyResult<Self> {
        let tags = std::mem::take(&mut core.tags).into_py_dict(py)?.unbind();
        Ok(Self { core, tags })
    }

    /// The core's record, with the tags as they now are.
    fn tagged(&self, py: Python<'_>) -> PyResult<any::Record> {
        let mut record = self.core.clone();
        for item in self.tags.bind(py).items() {
            let (name, value): (String, Bound<'_, PyAny>) = item.extract()?;
            if !any::is_tag_name(&name) {
                let cause = format!("a tag's name is letters, digits and _, not {name:?}");
                return Err(RecordError::new_err(cause));
            }
            let value = value.str()?.to_string_lossy().into_owned();
            record.tags.push((name, value));
        }
        Ok(record)
    }
}

/// Yields each game of a path or an open file, in PGN or any other form that `moriarty convert` reads.
///
/// `variant` is that of games that do not say what they are. A bad game raises RecordError, unless
/// `on_error` is given: it then gets the error, and reading goes on.
#[pyfunction]
#[pyo3(signature = (source, variant = Variant::default(), *, on_error = None))]
#[pyo3(text_signature = "(source, variant='nine', *, on_error=None)")]
pub fn read_records(
    source: &Bound<'_, PyAny>,
    variant: Variant,
    on_error: Option<Py<PyAny>>,
) -> PyResult<RecordIterator> {
    let source = Source::of(source)?;
    let path = match &source {
        Source::Path(path) => Some(path.clone()),
        Source::Bytes(_) => None,
    };
    // The core hands each game to a callback, which a thread of its own turns into an iterator.
    let (sender, receiver) = mpsc::sync_channel(READ_AHEAD);
    thread::Builder::new().spawn(move || {
        let send = |game| {
            sender
                .send(Ok(game))
                .or(Err(io::ErrorKind::BrokenPipe.into()))
        };
        let read = |stream| any::read_records(stream, &variant.0, InputFormat::Free, send);
        if let Err(cause) = source.open().and_then(read) {
            _ = sender.send(Err(cause));
        }
    })?;
    Ok(RecordIterator {
        receiver: receiver.into(),
        path,
        on_error,
    })
}

enum Source {
    Path(PathBuf),
    /// All that a Python file held.
    Bytes(Vec<u8>),
}

impl Source {
    fn of(object: &Bound<'_, PyAny>) -> PyResult<Self> {
        if !object.hasattr("read")? {
            let path: PathBuf = object.extract()?;
            path.metadata().map_err(|cause| file_error(&path, &cause))?;
            return Ok(Self::Path(path));
        }
        let contents = object.call_method0("read")?;
        Ok(Self::Bytes(match contents.cast::<PyString>() {
            Ok(text) => text.to_string_lossy().into_owned().into_bytes(),
            Err(_) => contents.cast::<PyBytes>()?.as_bytes().to_vec(),
        }))
    }

    fn open(self) -> io::Result<Box<dyn Read>> {
        match self {
            // To the core, a bare `-` would be standard input.
            Self::Path(path) => any::open_records(&std::path::absolute(path)?),
            Self::Bytes(bytes) => Ok(Box::new(Cursor::new(bytes))),
        }
    }
}

/// The games that `read_records` has yet to yield.
#[pyclass(module = "moriarty")]
pub struct RecordIterator {
    receiver: Mutex<Receiver<io::Result<ReadResult>>>,
    path: Option<PathBuf>,
    on_error: Option<Py<PyAny>>,
}

#[pymethods]
impl RecordIterator {
    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__(&mut self, py: Python<'_>) -> PyResult<Option<Record>> {
        let receiver = self.receiver.get_mut();
        let receiver = receiver.unwrap_or_else(PoisonError::into_inner);
        while let Some(message) = receive(py, receiver)? {
            let error = RecordError::new_err(match (message, &self.path) {
                (Ok(Ok((_, record))), _) => return Record::wrap(py, record).map(Some),
                (Ok(Err(bad)), Some(path)) => format!("{}: {bad}", path.display()),
                (Ok(Err(bad)), None) => bad.to_string(),
                (Err(cause), Some(path)) => return Err(file_error(path, &cause)),
                (Err(cause), None) => return Err(cause.into()),
            });
            match &self.on_error {
                Some(on_error) => _ = on_error.call1(py, (error.into_value(py),))?,
                None => return Err(error),
            }
        }
        Ok(None)
    }
}

//! Runs the examples in the README and in `spec/`, and follows their links.
//!
//! | fence | meaning |
//! |---|---|
//! | `exchange` | lines after `> ` go to a fresh engine, and the others are its output |
//! | `console` | lines after `$ ` go to `sh`, the others are their output, and `? N` is a status |
//! | `sh` | too slow to run, or needs other programs: only our own arguments are checked |
//! | a language and a name | saved as a file, for the page's later examples |
//! | `rust` | run as a documentation test |
//! | `pycon` | run by the Python package's tests |
//! | `text` | a sketch |
//!
//! In output, the word `...` stands for any text, or alone on its line for any lines.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use regex::Regex;

use crate::commands::{Folder, Ran, finish};
use crate::harness::BINARY;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const ANY: &str = "...";

type Check = Result<(), String>;

#[derive(Default)]
struct Page {
    examples: Vec<Example>,
    links: Vec<String>,
    anchors: Vec<String>,
}

struct Example {
    line: usize,
    fence: String,
    text: String,
}

impl Page {
    fn read(path: &Path) -> Self {
        let source = fs::read_to_string(path).unwrap();
        let mut page = Self::default();
        let mut text = String::new();
        let mut fence = String::new();
        for (event, place) in Parser::new_ext(&source, Options::ENABLE_TABLES).into_offset_iter() {
            match event {
                Event::Start(Tag::CodeBlock(kind)) => {
                    text.clear();
                    fence = match kind {
                        CodeBlockKind::Fenced(fence) => fence.into_string(),
                        CodeBlockKind::Indented => String::new(),
                    };
                }
                Event::Start(Tag::Heading { .. }) => text.clear(),
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.into_string());
                }
                Event::Text(words) | Event::Code(words) => text.push_str(&words),
                Event::End(TagEnd::Heading(_)) => page.anchors.push(anchor(&text)),
                Event::End(TagEnd::CodeBlock) => page.examples.push(Example {
                    line: source[..place.start].matches('\n').count() + 1,
                    fence: fence.clone(),
                    text: text.clone(),
                }),
                _ => {}
            }
        }
        page
    }
}

fn anchor(heading: &str) -> String {
    let kept = |c: &char| c.is_alphanumeric() || matches!(c, '-' | '_');
    let joined = heading.to_lowercase().replace(' ', "-");
    joined.chars().filter(kept).collect()
}

fn pages() -> Vec<PathBuf> {
    let files = ["", "spec", "spec/examples", "spec/examples/gui"]
        .into_iter()
        .filter_map(|folder| fs::read_dir(Path::new(ROOT).join(folder)).ok())
        .flatten()
        .map(|entry| entry.unwrap().path());
    let mut pages: Vec<_> = files
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .collect();
    pages.sort();
    assert!(pages.len() > 10, "{pages:?}");
    pages
}

/// Runs a line of shell in `folder`, with stderr joined to stdout as on a terminal.
fn shell(folder: &Folder, line: &str, input: &str) -> Ran {
    let binary = Path::new(BINARY);
    let path = std::env::var("PATH").unwrap();
    let mut command = Command::new("sh");
    command
        .args(["-c", &format!("exec 2>&1\n{line}")])
        .current_dir(folder.path(""))
        .env(
            "PATH",
            format!("{}:{path}", binary.parent().unwrap().display()),
        )
        .env("MORIARTY_TABLES", folder.path("tables"))
        .env_remove("RUST_LOG");
    finish(&mut command, input.as_bytes())
}

fn compare(expected: &[&str], actual: &str) -> Check {
    let word_pattern = |word: &str| match word {
        ANY => ".*".into(),
        _ => regex::escape(word),
    };
    let line_pattern = |line: &&str| {
        if line.trim() == ANY {
            return "(?:.*\n)*".into();
        }
        let words: Vec<_> = line.trim_end().split(' ').map(word_pattern).collect();
        words.join(" ") + " *\n"
    };
    let pattern: String = expected.iter().map(line_pattern).collect();
    if Regex::new(&format!("^{pattern}$"))
        .unwrap()
        .is_match(actual)
    {
        return Ok(());
    }
    Err(format!(
        "expected\n{}\nbut got\n{actual}",
        expected.join("\n")
    ))
}

fn run_exchange(folder: &Folder, text: &str) -> Check {
    let (sent, expected): (Vec<_>, Vec<_>) = text.lines().partition(|line| line.starts_with("> "));
    let input: Vec<_> = sent.iter().map(|line| &line[2..]).collect();
    compare(
        &expected,
        &shell(folder, "moriarty", &input.join("\n")).stdout,
    )
}

fn run_console(folder: &Folder, text: &str) -> Check {
    let text = format!("\n{}", text.replace("\\\n", ""));
    let steps = text.strip_prefix("\n$ ").ok_or("no '$ ' at the start")?;
    steps.split("\n$ ").try_for_each(|step| {
        let mut expected: Vec<_> = step.lines().collect();
        let line = expected.remove(0);
        let status = expected.pop_if(|last| last.starts_with("? "));
        let status = status.map_or(0, |status| status[2..].parse().unwrap());
        let ran = shell(folder, line, "");
        if ran.status != status {
            return Err(format!(
                "{line}\ngave status {}\n{}",
                ran.status, ran.stdout
            ));
        }
        compare(&expected, &ran.stdout)
    })
}

/// Checks each `moriarty` command in a shell script. An added `--help` stops it after parsing its arguments.
pub fn check_arguments(folder: &Folder, text: &str) -> Check {
    let ends_command = |word: &String| word.starts_with(['|', '<', '>', '&', ';', ':']);
    let placeholder = Regex::new(r"\{\}|\$\w+").unwrap();
    for line in text.replace("\\\n", "").lines() {
        let words = shlex::split(&placeholder.replace_all(line, "1")).ok_or("unclosed quotes")?;
        for after in words.split(|word| word == "moriarty").skip(1) {
            let arguments = after.iter().take_while(|word| !ends_command(word));
            let ran = finish(folder.command("").args(arguments).arg("--help"), b"");
            if ran.status != 0 {
                return Err(format!("{line}\n{}", ran.stderr));
            }
        }
    }
    Ok(())
}

fn run_example(folder: &Folder, Example { fence, text, .. }: &Example) -> Check {
    match fence.split_whitespace().collect::<Vec<_>>()[..] {
        ["exchange"] => run_exchange(folder, text),
        ["console"] => run_console(folder, text),
        ["sh"] => check_arguments(folder, text),
        ["text" | "rust" | "pycon"] => Ok(()),
        [_, name] => fs::write(folder.path(name), text).map_err(|error| error.to_string()),
        _ => Err(format!(
            "the fence '{fence}' does not say how to check this"
        )),
    }
}

#[test]
fn every_example_gives_the_output_shown() {
    let mut failures = Vec::new();
    for path in pages() {
        let folder = Folder::new();
        let copy =
            format!("tar -C '{ROOT}' --exclude node_modules -cf - spec tests/vectors | tar -xf -");
        shell(&folder, &copy, "").output();
        for example in Page::read(&path).examples {
            if let Err(why) = run_example(&folder, &example) {
                failures.push(format!("{}:{}: {why}", path.display(), example.line));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
fn every_link_leads_somewhere() {
    let mut broken = Vec::new();
    for path in pages() {
        for link in Page::read(&path).links {
            let (file, anchor) = link.split_once('#').unwrap_or((&link, ""));
            let target = match file {
                "" => path.clone(),
                _ => path.with_file_name(file),
            };
            let has_anchor = || Page::read(&target).anchors.iter().any(|has| has == anchor);
            if !(link.contains("://") || target.exists() && (anchor.is_empty() || has_anchor())) {
                broken.push(format!("{}: {link}", path.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn a_wrong_example_is_noticed() {
    let folder = Folder::new();
    for (fence, right, wrong) in [
        ("exchange", "> isready\nreadyok\n", "> isready\n"),
        ("exchange", "> uci\n...\nuciok\n", "> uci\nid ...\nuciok\n"),
        ("console", "$ echo a.c\na.c\n", "$ echo abc\na.c\n"),
        ("console", "$ false\n? 1\n", "$ false\n"),
        ("sh", "moriarty solve nine", "moriarty solve nine --fast"),
    ] {
        let run = |text: &str| {
            let (fence, text) = (fence.into(), text.into());
            run_example(
                &folder,
                &Example {
                    line: 1,
                    fence,
                    text,
                },
            )
        };
        assert_eq!(run(right), Ok(()));
        assert!(run(wrong).is_err(), "{wrong}");
    }
}

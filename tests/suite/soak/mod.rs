//! Random commands, valid and invalid, with searches racing them. Every answer is accounted for, and
//! the process must not grow. It is measured through `/proc`, so this is for Linux only.

mod audit;
mod client;
mod samples;

use std::fs;
use std::thread::sleep;

use self::audit::Audit;
use self::client::Client;
use crate::harness::Engine;

/// How far the usual memory may drift: `Hash` varies by 1 MB, and the allocator keeps some.
const DRIFT_KILOBYTES: u64 = 4096;

#[test]
fn five_thousand_commands() {
    soak(1, 5000);
}

#[test]
#[ignore = "takes minutes"]
fn a_million_commands() {
    soak(2, 1_000_000);
}

fn soak(seed: u64, commands: usize) {
    let (mut engine, mut client, mut audit) = (Engine::start(), Client::new(seed), Audit::new());
    client.warm_up();
    let (mut sent, mut kilobytes, mut threads) = (0, Vec::new(), Vec::new());
    while sent < commands {
        client.add_burst();
        let exchanges = client.take_exchanges();
        sent += exchanges.len();
        audit.expect(&exchanges);
        for exchange in &exchanges {
            engine.send(&exchange.line);
            sleep(exchange.pause);
        }
        let answers = engine.ask("");
        if let Err(error) = audit.check(&answers, client.is_holding_search()) {
            let lines = exchanges
                .iter()
                .map(|exchange| exchange.line.escape_ascii().to_string());
            let lines: Vec<_> = lines.collect();
            panic!("{error}\nafter {sent} commands, the last {lines:#?}\nanswered {answers:#?}");
        }
        if !client.is_holding_search() {
            // Pages of the program's own file come and go with the machine's load.
            kilobytes.push(status(&engine, "RssAnon:"));
            threads.push(status(&engine, "Threads:"));
        }
    }
    let (rest, exit) = engine.finish();
    assert_eq!(audit.check(&rest, false), Ok(()));
    assert!(exit.success(), "{exit}");

    let (kilobytes, threads) = (medians(&kilobytes), medians(&threads));
    println!("{sent} commands\n{:#?}", audit.tally);
    println!("by tenths: {kilobytes:?} KB, {threads:?} threads");
    assert!(growth(&kilobytes) <= DRIFT_KILOBYTES, "memory grows");
    // A thread that has ended is still counted for a moment.
    assert!(growth(&threads) <= 1, "threads pile up");
}

/// A number that the system keeps about the process.
fn status(engine: &Engine, name: &str) -> u64 {
    let status = fs::read_to_string(format!("/proc/{}/status", engine.process_id())).unwrap();
    let mut words = status.split_whitespace().skip_while(|word| *word != name);
    words.nth(1).unwrap().parse().unwrap()
}

/// The median of each tenth of the samples.
fn medians(samples: &[u64]) -> Vec<u64> {
    let median = |tenth: &[u64]| *tenth.to_vec().select_nth_unstable(tenth.len() / 2).1;
    samples
        .chunks_exact(samples.len() / 10)
        .map(median)
        .collect()
}

/// How far any figure rises above the first.
fn growth(figures: &[u64]) -> u64 {
    figures.iter().max().unwrap() - figures[0]
}

#[test]
fn a_steady_rise_is_noticed_and_a_spike_is_not() {
    let rising: Vec<u64> = (0..100).collect();
    assert_eq!(growth(&medians(&rising)), 90);
    assert_eq!(growth(&medians(&[7, 7, 900, 7, 7].repeat(20))), 0);
}

#[test]
fn a_lost_repeated_or_mixed_answer_is_noticed() {
    let mut client = Client::new(3);
    // The engine starts with nine men and is never told otherwise, so nothing has to be solved.
    client.add_races(100);
    let exchanges = client.take_exchanges();
    let mut engine = Engine::start();
    for exchange in &exchanges {
        engine.send(&exchange.line);
    }
    let (answers, _) = engine.finish();
    let check = |tamper: &dyn Fn(&mut Vec<String>)| {
        let (mut audit, mut answers) = (Audit::new(), answers.clone());
        audit.expect(&exchanges);
        tamper(&mut answers);
        audit.check(&answers, false)
    };
    assert_eq!(check(&|_| {}), Ok(()));
    let first = |start| answers.iter().position(|line| line.starts_with(start));
    for start in ["bestmove", "readyok", "info string error"] {
        let at = first(start).unwrap();
        assert!(check(&|lines| drop(lines.remove(at))).is_err(), "{start}");
        assert!(check(&|lines| lines.insert(at, lines[at].clone())).is_err());
    }
    let [info, best] = ["info depth", "bestmove"].map(|start| first(start).unwrap());
    assert!(check(&|lines| lines[info].insert_str(12, "readyok")).is_err());
    assert!(check(&|lines| lines[best] = "bestmove d4".into()).is_err());
}

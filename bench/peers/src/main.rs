//! The Rust engines, as peers: `peers ENGINE DICTIONARY TEXT`. bench/engines.go has the protocol.

use std::{env, fs, io, time::Instant};

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use daachorse::{CharwiseDoubleArrayAhoCorasick, DoubleArrayAhoCorasick};

fn serve(spellings: usize, built: Instant, count: impl Fn(&mut [u64])) {
    println!("{}", built.elapsed().as_secs_f64());
    for _ in io::stdin().lines() {
        let mut counts = vec![0; spellings];
        let started = Instant::now();
        count(&mut counts);
        let seconds = started.elapsed().as_secs_f64();
        let found = counts.iter().filter(|&&n| n > 0).count();
        println!("{seconds} {} {found}", counts.iter().sum::<u64>());
    }
}

fn main() {
    let args: Vec<String> = env::args().collect();
    let dictionary = fs::read_to_string(&args[2]).unwrap();
    let spellings: Vec<&str> = dictionary.lines().collect();
    let text = fs::read_to_string(&args[3]).unwrap();
    let built = Instant::now();
    match args[1].as_str() {
        "daachorse-bytes" => {
            let automaton = DoubleArrayAhoCorasick::<u32>::new(&spellings).unwrap();
            serve(spellings.len(), built, |counts| {
                for found in automaton.find_overlapping_iter(&text) {
                    counts[found.value() as usize] += 1;
                }
            });
        }
        "daachorse-chars" => {
            let automaton = CharwiseDoubleArrayAhoCorasick::<u32>::new(&spellings).unwrap();
            serve(spellings.len(), built, |counts| {
                for found in automaton.find_overlapping_iter(&text) {
                    counts[found.value() as usize] += 1;
                }
            });
        }
        engine => {
            let kind = match engine {
                "aho-corasick-dfa" => AhoCorasickKind::DFA,
                "aho-corasick-nfa" => AhoCorasickKind::ContiguousNFA,
                _ => panic!("unknown engine {engine}"),
            };
            let automaton = AhoCorasick::builder().kind(Some(kind)).build(&spellings).unwrap();
            serve(spellings.len(), built, |counts| {
                for found in automaton.find_overlapping_iter(&text) {
                    counts[found.pattern().as_usize()] += 1;
                }
            });
        }
    }
}

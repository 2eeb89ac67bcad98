//! skel's scalar code on all threads, as a contender.
//!
//! `SKEL_LANES` holds for a whole process, so this program starts a copy of itself. That sets up the
//! row, and then answers each line of its input with the seconds of one turn.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use crate::compare::{Row, visit};
use crate::race::Contender;

const FLAG: &str = "--scalar-turns";

struct Server {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Server {
    fn turn(&mut self) -> f64 {
        let mut answer = String::new();
        writeln!(self.process.stdin.as_ref().unwrap()).expect("the scalar process listens");
        self.answers.read_line(&mut answer).unwrap();
        answer.trim().parse().expect("the scalar process answers")
    }
}

impl Drop for Server {
    /// Waiting closes the input, which ends the process.
    fn drop(&mut self) {
        _ = self.process.wait();
    }
}

/// Runs the cliff with this index.
pub fn contender(cliff: usize, size: usize) -> Contender<'static> {
    let mut command = Command::new(std::env::current_exe().expect("this program has a path"));
    command.args([FLAG, &cliff.to_string(), &size.to_string()]);
    command.args(crate::turns::is_wanted().then_some("--bench"));
    command.envs([("SKEL_LANES", "off"), ("SKEL_BACKEND", "rayon")]);
    command.stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut process = command.spawn().expect("the scalar process starts");
    let answers = BufReader::new(process.stdout.take().unwrap());
    let mut server = Server { process, answers };
    // The first answer comes once the set-up has left the cores to others.
    server.turn();
    Box::new(move || Ok(server.turn()))
}

/// The cliff's index and size, if this process is such a copy.
pub fn request() -> Option<(usize, usize)> {
    let words = std::env::args().skip_while(|word| word != FLAG).skip(1);
    let mut numbers = words.map_while(|word| word.parse().ok());
    numbers.next().zip(numbers.next())
}

pub fn serve(row: Row, size: usize) -> skel::Result<()> {
    visit(row, size, |mut skel, _| {
        for _ in std::io::stdin().lines().map_while(Result::ok) {
            let Ok(seconds) = skel();
            println!("{seconds}");
        }
    })
}

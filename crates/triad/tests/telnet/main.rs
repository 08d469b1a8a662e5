//! `triad serve --telnet`, run on this machine and played as MUD clients play it.

mod accounts;
mod clients;
mod decoder;
mod disk;
mod limits;
mod playing;
mod protocol;
mod secrets;
mod text;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::Value;
use tempfile::TempDir;

const IAC: u8 = 255;
const DONT: u8 = 254;
const DO: u8 = 253;
const WONT: u8 = 252;
const WILL: u8 = 251;
const SB: u8 = 250;
const ARE_YOU_THERE: u8 = 246;
const NOP: u8 = 241;
const SE: u8 = 240;

const ECHO: u8 = 1;
const TERMINAL_TYPE: u8 = 24;
const WINDOW_SIZE: u8 = 31;
const CHARSET: u8 = 42;

const PASSWORD: &str = "open sesame";
/// On a busy machine any job may bring this.
const WORKING: &str = "Working it out...";
/// Only a test that is failing waits this long.
const PATIENCE: Duration = Duration::from_secs(30);

/// A process that ends with its test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

struct Server {
    process: Running,
    address: SocketAddr,
    data: TempDir,
}

/// Starts `triad serve`, and returns what it says once it is ready.
fn serve(data: &TempDir, options: &[&str]) -> (Running, Value) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_triad"));
    command.args(["serve", "--json", "--port", "0", "--data"]).arg(data.path()).args(options);
    let mut process = Running(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
    let ready = BufReader::new(process.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    (process, serde_json::from_str(&ready).unwrap())
}

impl Server {
    fn start(options: &[&str]) -> Self {
        Self::start_in(TempDir::new().unwrap(), options)
    }

    fn start_in(data: TempDir, options: &[&str]) -> Self {
        let (process, ready) = serve(&data, &[&["--telnet", "0"], options].concat());
        Self { process, address: ready["telnet"].as_str().unwrap().parse().unwrap(), data }
    }

    /// Kills it, and starts another on its data.
    fn restart(self, options: &[&str]) -> Self {
        drop(self.process);
        Self::start_in(self.data, options)
    }

    fn socket(&self) -> TcpStream {
        let socket = TcpStream::connect(self.address).unwrap();
        socket.set_read_timeout(Some(PATIENCE)).unwrap();
        socket.set_nodelay(true).unwrap();
        socket
    }

    /// At the welcome screen, with nothing read.
    fn dial(&self) -> Client {
        Client::over(self.socket())
    }

    fn create(&self, name: &str) -> Client {
        let mut client = self.dial();
        client.expect(&format!("create {name} {PASSWORD}"), &format!("Welcome, {name}."));
        client
    }

    /// Kay's open table, Docks, and the players at it.
    fn table<const N: usize>(&self, names: [&str; N]) -> (Client, [Client; N]) {
        let mut gm = self.create("Kay");
        gm.expect("table/create Docks", "You are at Docks");
        gm.expect("table/open", "may now join");
        let mut players = names.map(|name| {
            let mut player = self.create(name);
            player.expect("table/join Docks", "You are at Docks");
            player
        });
        players.iter_mut().chain([&mut gm]).for_each(|client| drop(client.news()));
        (gm, players)
    }
}

struct Client<S = TcpStream>(BufReader<S>);

impl<S: Read + Write> Client<S> {
    fn over(stream: S) -> Self {
        Self(BufReader::new(stream))
    }

    fn send(&mut self, bytes: impl AsRef<[u8]>) {
        self.0.get_mut().write_all(bytes.as_ref()).unwrap();
    }

    /// Every byte before `end`, which is read too.
    #[track_caller]
    fn until(&mut self, end: &str) -> Vec<u8> {
        let (mut bytes, mut byte) = (Vec::new(), [0]);
        while !bytes.ends_with(end.as_bytes()) {
            if let Err(cause) = self.0.read_exact(&mut byte) {
                panic!("no {end:?} ({cause}) in:\n{}", lossy(&bytes));
            }
            bytes.push(byte[0]);
        }
        bytes[..bytes.len() - end.len()].to_vec()
    }

    /// Sends bytes, and returns all that comes before the server has dealt with them.
    #[track_caller]
    fn exchange(&mut self, bytes: impl AsRef<[u8]>) -> Vec<u8> {
        self.send([bytes.as_ref(), &[IAC, ARE_YOU_THERE]].concat());
        self.until("Yes.\r\n")
    }

    #[track_caller]
    fn run(&mut self, line: &str) -> String {
        lossy(&self.exchange(format!("{line}\r\n"))).replace("\r\n", "\n").replace(&format!("{WORKING}\n"), "")
    }

    #[track_caller]
    fn expect(&mut self, line: &str, wanted: &str) -> String {
        let reply = self.run(line);
        assert!(reply.contains(wanted), "{line:?} did not bring {wanted:?}, but:\n{reply}");
        reply
    }

    /// All that the table has told so far. A command's answer comes after that, so this asks for a short one.
    #[track_caller]
    fn news(&mut self) -> String {
        self.run("notes").strip_suffix("You have no notes.\n").unwrap().to_owned()
    }

    /// All that comes until the server hangs up.
    fn rest(&mut self) -> String {
        let mut bytes = Vec::new();
        self.0.read_to_end(&mut bytes).unwrap();
        lossy(&bytes)
    }
}

fn lossy(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

fn subnegotiation(option: u8, details: &[u8]) -> Vec<u8> {
    let doubled = details.iter().flat_map(|byte| std::iter::repeat_n(*byte, if *byte == IAC { 2 } else { 1 }));
    [IAC, SB, option].into_iter().chain(doubled).chain([IAC, SE]).collect()
}

fn window(columns: u16) -> Vec<u8> {
    subnegotiation(WINDOW_SIZE, &[columns.to_be_bytes(), [0, 24]].concat())
}

fn terminal(name: &str) -> Vec<u8> {
    subnegotiation(TERMINAL_TYPE, &[&[0], name.as_bytes()].concat())
}

fn occurrences(bytes: &[u8], part: &[u8]) -> usize {
    bytes.windows(part.len()).filter(|window| *window == part).count()
}

//! A server whose disk fills up, and whose log nobody reads.

#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use rlimit::{Resource, prlimit};
use serde_json::Value;
use tempfile::TempDir;

use crate::{Running, Server};

#[test]
fn a_server_carries_on_once_there_is_room() {
    let (data, (_, closed)) = (TempDir::new().unwrap(), std::io::pipe().unwrap());
    let mut command = Command::new("sh");
    command.args(["-c", "trap '' XFSZ; exec \"$0\" serve --json --port 0 --telnet 0 --data \"$1\""]);
    command.arg(env!("CARGO_BIN_EXE_triad")).arg(data.path()).stdout(Stdio::piped()).stderr(closed);
    let mut process = Running(command.spawn().unwrap());
    let ready = BufReader::new(process.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    let address = serde_json::from_str::<Value>(&ready).unwrap()["telnet"].as_str().unwrap().parse().unwrap();
    let (id, (usual, hard)) = (process.0.id() as i32, Resource::FSIZE.get().unwrap());
    let server = Server { process, address, data };
    let (mut gm, [mut sam]) = server.table(["Sam"]);
    gm.expect("scene Before", "Scene: Before");

    prlimit(id, Resource::FSIZE, Some((0, hard)), None).unwrap();
    gm.expect("scene Lost", "nothing was changed");
    assert!(!gm.expect("scenes", "Before").contains("Lost"));
    prlimit(id, Resource::FSIZE, Some((usual, hard)), None).unwrap();
    gm.expect("scene After", "Scene: After");
    assert_eq!(sam.news(), "Scene: Before\nScene: After\n");

    let server = server.restart(&[]);
    let mut gm = server.dial();
    gm.expect(&format!("connect Kay {}", crate::PASSWORD), "Docks");
    let scenes = gm.expect("scenes", "After");
    assert!(scenes.contains("Before") && !scenes.contains("Lost"), "{scenes}");
}

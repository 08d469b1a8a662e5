//! What one client cannot do to the server.

use std::time::Instant;

use super::*;

#[test]
fn a_line_over_the_limit_is_refused_whole() {
    let server = Server::start(&[]);
    let (mut gm, []) = server.table([]);
    let pose = "美".repeat(7_999);
    assert_eq!(gm.run(&format!(":{pose}")), format!("Kay {pose}\n"));
    for length in [8_000, 1_000_000] {
        let reply = gm.run(&format!(":{}", "x".repeat(length)));
        assert_eq!(reply, "Sorry: a command is over the limit of 8000 characters\n");
    }
    assert_eq!(gm.run(":goes on."), "Kay goes on.\n");
}

#[test]
fn commands_over_the_rate_wait_and_none_is_lost() {
    let server = Server::start(&["--commands-a-second", "20"]);
    let (mut gm, []) = server.table([]);
    let started = Instant::now();
    let reply = gm.run(&(0..40).map(|number| format!(":{number}\r\n")).collect::<String>());
    assert_eq!(reply, (0..40).map(|number| format!("Kay {number}\n")).collect::<String>());
    assert!(started.elapsed() >= Duration::from_secs(1));
}

#[test]
fn a_connection_that_never_logs_in_or_goes_quiet_is_closed() {
    let server = Server::start(&["--telnet-login-seconds", "1"]);
    let mut asked = server.dial();
    asked.send("connect Aiko\r\n");
    assert!(server.dial().rest().ends_with("The time to log in is up.\r\n"));
    assert!(asked.rest().ends_with("The time to log in is up.\r\n"));
    let server = server.restart(&["--telnet-idle-seconds", "1"]);
    assert_eq!(server.create("Aiko").rest(), "You have been idle for too long.\r\n");
}

#[test]
fn guesses_are_limited_on_a_connection_and_across_connections() {
    let server = Server::start(&["--logins-a-minute", "6"]);
    server.create("Aiko");
    let mut client = server.dial();
    client.send("connect Aiko guess\r\n".repeat(20));
    let replies = client.rest();
    assert_eq!(replies.matches("do not match").count(), 5);
    assert!(replies.ends_with("too many tries for one connection.\r\n"));
    server.dial().expect("connect Aiko guess\r\nconnect AIKO guess\r\nconnect aiko guess", "too many tries; try again");
}

#[test]
fn an_address_has_only_so_many_connections_at_the_welcome_screen() {
    let server = Server::start(&["--telnet-guests", "2"]);
    let mut waiting = [server.dial(), server.dial()];
    waiting.iter_mut().for_each(|client| drop(client.exchange([])));
    assert!(server.dial().rest().contains("Too many connections"));
    waiting[0].expect("create Aiko secret", "Welcome, Aiko.");
    assert!(server.dial().run("WHO").ends_with("1 connection by telnet. Log in to see who.\n"));
}

#[test]
fn a_ninth_connection_of_one_account_closes_its_oldest() {
    let server = Server::start(&[]);
    let (mut oldest, mut newer) = (server.create("Aiko"), [(); 8].map(|()| server.dial()));
    newer.iter_mut().for_each(|client| drop(client.expect(&format!("connect Aiko {PASSWORD}"), "Welcome, Aiko.")));
    assert!(oldest.rest().contains("taken this one's place"));
    newer[0].expect("WHO", "8 connections");
}

#[test]
fn a_client_that_stops_reading_holds_up_nobody_and_then_misses_nothing() {
    let server = Server::start(&["--commands-a-second", "100000"]);
    let (mut gm, [mut stalled]) = server.table(["Sam"]);
    let filler = "🐺".repeat(7_900);
    let said: String = (0..200).map(|number| gm.expect(&format!(":{number} {filler}"), "Kay")).collect();
    assert!(stalled.news() == said);
}

#[test]
fn a_request_from_a_browser_runs_no_command() {
    let server = Server::start(&[]);
    let mut browser = server.dial();
    browser.send("POST / HTTP/1.1\r\nHost: localhost\r\n\r\ncreate Eve secret\r\n");
    assert!(browser.rest().ends_with("not for browsers.\r\n"));
    server.create("Eve");
}

#[cfg(unix)]
#[test]
fn a_server_that_is_stopped_says_so() {
    let mut server = Server::start(&[]);
    let mut client = server.create("Aiko");
    assert!(Command::new("sh").args(["-c", &format!("kill {}", server.process.0.id())]).status().unwrap().success());
    assert_eq!(client.rest(), "The server is stopping. Everything is saved.\r\n");
    assert!(server.process.0.wait().unwrap().success());
}

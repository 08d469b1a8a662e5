//! The web front end, telnet and Discord at one table.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use serde_json::{Value, json};
use tungstenite::WebSocket;
use tungstenite::client::IntoClientRequest;

use crate::game::{ANN, BOB, GM, Game, User};

const PASSWORD: &str = "sesame-seed";

fn dial(address: &str) -> TcpStream {
    let socket = TcpStream::connect(address).unwrap();
    socket.set_read_timeout(Some(Duration::from_secs(40))).unwrap();
    socket
}

fn between<'a>(text: &'a str, before: &str, after: char) -> &'a str {
    text.split_once(before).unwrap_or_else(|| panic!("no {before} in {text}")).1.split(after).next().unwrap()
}

/// What a page does: it posts forms, and keeps a WebSocket to its table.
struct Browser {
    socket: WebSocket<TcpStream>,
    host: String,
    cookie: String,
    /// Everything that it has been sent.
    seen: String,
    commands: u32,
}

fn post(host: &str, path: &str, cookie: &str, form: &str) -> String {
    let (mut socket, mut response, length) = (dial(host), String::new(), form.len());
    let headers = format!("Host: {host}\r\nOrigin: http://{host}\r\nCookie: {cookie}\r\nConnection: close");
    let content = format!("Content-Type: application/x-www-form-urlencoded\r\nContent-Length: {length}");
    write!(socket, "POST /{path} HTTP/1.1\r\n{headers}\r\n{content}\r\n\r\n{form}").unwrap();
    socket.read_to_string(&mut response).unwrap();
    response
}

impl Browser {
    fn open(game: &Game, path: &str, form: &str) -> Self {
        let host = between(game.addresses["url"].as_str().unwrap(), "http://", '/').to_owned();
        let cookie = between(&post(&host, path, "", form), "set-cookie: ", ';').to_owned();
        let mut request = format!("ws://{host}/t/1/live").into_client_request().unwrap();
        request.headers_mut().insert("cookie", cookie.parse().unwrap());
        let (socket, _) = tungstenite::client(request, dial(&host)).unwrap();
        Self { socket, host, cookie, seen: String::new(), commands: 0 }
    }

    fn read(&mut self) -> Value {
        let text = self.socket.read().unwrap().into_text().unwrap();
        self.seen += &text;
        serde_json::from_str(&text).unwrap_or_default()
    }

    fn wait_for(&mut self, words: &str) {
        while !self.seen.contains(words) {
            self.read();
        }
    }

    fn run(&mut self, command: &str) {
        self.commands += 1;
        let message = json!({ "command": { "id": self.commands.to_string(), "text": command } });
        self.socket.send(message.to_string().into()).unwrap();
        let outcome = std::iter::repeat_with(|| self.read()).find(|it| it["done"] != it["refused"]).unwrap();
        assert_eq!(outcome["refused"], Value::Null, "{command}");
    }
}

struct Mud {
    socket: BufReader<TcpStream>,
    seen: String,
}

impl Mud {
    fn dial(game: &Game) -> Self {
        Self { socket: BufReader::new(dial(game.addresses["telnet"].as_str().unwrap())), seen: String::new() }
    }

    fn wait_for(&mut self, words: &str) {
        while !self.seen.contains(words) {
            let mut line = Vec::new();
            assert!(self.socket.read_until(b'\n', &mut line).is_ok_and(|read| read > 0), "no {words} in {}", self.seen);
            self.seen += &String::from_utf8_lossy(&line);
        }
    }

    /// Returns what came of it.
    fn run(&mut self, command: &str, words: &str) -> String {
        let earlier = std::mem::take(&mut self.seen);
        write!(self.socket.get_mut(), "{command}\r\n").unwrap();
        self.wait_for(words);
        let outcome = self.seen.clone();
        self.seen.insert_str(0, &earlier);
        outcome
    }
}

/// The GM made the table on Discord and has gone on to a MUD client. Wen is in a browser.
fn gather() -> (Game, Mud, Browser) {
    let game = Game::connected(&["--telnet", "0"]);
    game.create_table();
    let link = game.slash(GM, "account browser", json!({}));
    Browser::open(&game, &format!("welcome/{}", between(&link, "/welcome/", '>')), &format!("password={PASSWORD}"));
    assert!(game.slash(GM, "account browser", json!({})).contains("you have a password already"));
    let mut gm = Mud::dial(&game);
    gm.run(&format!("connect Gwen {PASSWORD}"), "Harbour");
    let wen = Browser::open(&game, &format!("join/{}", invite(&mut gm)), "name=Wen");
    (game, gm, wen)
}

fn invite(gm: &mut Mud) -> String {
    between(&gm.run("table/invite player", "table/join "), "table/join ", '\r').to_owned()
}

#[test]
fn one_fight_across_browser_telnet_and_discord() {
    let (game, mut gm, mut wen) = gather();
    game.run(ANN, &["who"]);
    let cast =
        ["add aiko", "assign Aiko=Ann", "add brandt", "assign Brandt=Wen", "npc thug", "npc/hidden thug as Lurker"];
    game.run(GM, &cast);
    game.run(GM, &["pin Aiko=20", "pin Brandt=15", "pin Thug=10", "trust Ann", "trust Wen", "ask Aiko=on"]);
    gm.run("fight", "Aiko's turn");
    gm.run("WHO", "Also at this table\r\n  Wen  in a browser\r\n  Ann  here lately");

    game.slash(ANN, "attack", json!({ "target": "Thug", "how": "dice 1,2,6,6" }));
    game.press(ANN, &game.button("Next turn"));
    game.wait_in_channel("Brandt's turn");
    wen.run("attack Thug dice 6,6");
    wen.run("next");
    gm.run("attack Aiko dice 1,2", "Does Aiko defend?");
    game.press(ANN, &game.button("Aiko: decline"));
    game.button("Next turn");
    gm.run("next", "Round 2");

    let health = game.in_terminal(&["status"])["fighters"][0]["health"].as_i64().unwrap();
    assert!(health < 75);
    assert!(game.wait_for_tracker("Round 2").1.contains(&format!("Health {health}/75")));
    gm.run("status", &format!("{health}/75"));
    wen.run("roll/gm 1d1+776");
    game.wait_in_inbox(GM, "rolls 777");
    gm.wait_for("rolls 777");
    game.run(ANN, &["say 2d6 <= 7 & <b>"]);
    gm.run("damage Thug=500", "Thug");
    gm.run("end", "The fight ends");

    gm.wait_for("2d6 <= 7 & <b>");
    wen.wait_for("2d6 &lt;= 7 &amp; &lt;b&gt;");
    wen.wait_for("The fight ends");
    let channel = game.wait_in_channel("The fight ends");
    for seen in [&channel, &gm.seen, &wen.seen] {
        let blows = ["Aiko attacks Thug", "Brandt attacks Thug", "Thug attacks Aiko"].map(|blow| seen.find(blow));
        assert!(blows[0].is_some() && blows.is_sorted(), "{seen}");
    }
    assert!(channel.contains("2d6 <= 7 & <b>") && !channel.contains("rolls 777"));
    assert!(gm.seen.contains("Lurker") && !channel.contains("Lurker") && !wen.seen.contains("Lurker"));
}

#[test]
fn the_table_goes_on_while_discord_hangs() {
    let (game, mut gm, mut wen) = gather();
    game.settle();
    game.discord.state().weather.is_hung = true;
    for number in 1..=40 {
        gm.run(&format!("say ping {number}."), &format!("ping {number}."));
        wen.run(&format!("roll/gm 1d1+{number}"));
    }
    wen.wait_for("ping 40.");
    game.discord.state().weather.is_hung = false;
    assert_eq!(game.wait_in_channel("ping 40.").matches("ping").count(), 40);
    assert_eq!(game.wait_in_inbox(GM, "rolls 41").matches("rolls").count(), 40);
}

#[test]
fn a_code_from_the_account_page_works_once() {
    let (game, mut gm, wen) = gather();
    let page = post(&wen.host, "account/discord", &wen.cookie, "");
    let code = json!({ "code": between(&page, "readonly value=\"", '"') });
    assert!(game.slash(BOB, "account link", code.clone()).contains("You now play as Wen."));
    assert!(game.slash(ANN, "account link", code).contains("has been used"));
    game.run(BOB, &["ooc it is me"]);
    gm.wait_for("Wen: it is me");

    game.run(GM, &["unseat Wen"]);
    assert!(game.triad(BOB, "who").contains("the GM removed you"));
    let invitation = json!({ "code": invite(&mut gm) });
    assert!(game.slash(BOB, "account invitation", invitation.clone()).contains("the GM removed you"));
    game.run(GM, &["seat Wen"]);
    assert!(game.slash(BOB, "account invitation", invitation).contains("You are at Harbour."));
    game.run(BOB, &["who"]);

    assert!(game.slash(GM, "account unlink", json!({})).contains("You no longer play as Gwen."));
    assert!(game.triad(User { permissions: 0, ..GM }, "npc thug").contains("is for the GM"));
}

#[test]
fn changing_a_password_unlinks_discord_and_choosing_a_first_one_does_not() {
    let (game, _gm, wen) = gather();
    let code = |cookie: &str| json!({ "code": between(&post(&wen.host, "account/discord", cookie, ""), "readonly value=\"", '"') });
    let set_password = |cookie: &str, form| {
        between(&post(&wen.host, "account/password", cookie, form), "set-cookie: ", ';').to_owned()
    };
    assert!(game.slash(BOB, "account link", code(&wen.cookie)).contains("You now play as Wen."));
    let cookie = set_password(&wen.cookie, "new=lantern");
    assert!(game.slash(BOB, "account browser", json!({})).contains("log in as Wen"));

    let unused = code(&cookie);
    set_password(&cookie, "old=lantern&new=harbour");
    assert!(game.slash(BOB, "account browser", json!({})).contains("no account yet"));
    assert!(game.slash(BOB, "account link", unused).contains("has expired"));
}

//! What MUCK players type.

use super::*;

#[test]
fn everyone_hears_each_way_of_talking_once() {
    let server = Server::start(&[]);
    let (mut gm, [mut sam]) = server.table(["Sam"]);
    for (typed, heard) in [
        ("\"Stop!", "Sam says, \"Stop!\"\n"),
        (":bows.", "Sam bows.\n"),
        (";'s hand shakes.", "Sam's hand shakes.\n"),
        ("@emit Kay says, \"I give up.\"", "Kay says, \"I give up.\"  [by Sam]\n"),
        ("ooc back in five", "(OOC) Sam: back in five\n"),
    ] {
        assert_eq!([sam.run(typed), gm.news()], [heard; 2]);
    }
}

#[test]
fn plus_commands_are_the_tables() {
    let server = Server::start(&[]);
    let (mut gm, [mut sam]) = server.table(["Sam"]);
    gm.run("add aiko\r\nassign Aiko=Sam\r\nnpc thug\r\nfight Thug");
    sam.expect("+sheet", "Combat Mastery");
    sam.expect("+roll 2d6", "Aiko rolls ");
    sam.expect("+init", "Aiko has initiative");
    assert!(sam.expect("+help", "Fighting: attack").contains("Your connection: table"));
    sam.expect("+help attack", "Example: attack");
    sam.expect("discord", "/account link ");
    sam.expect("help table", "table/invite");
    sam.expect("who", "Sam  player  Aiko");
    sam.expect("WHO", "2 connections by telnet\n  Kay  on for 0 min  idle 0 min\n");
    server.dial().expect(&format!("connect Sam {PASSWORD}"), "Round 1\n");
    sam.send("QUIT\r\n");
    assert_eq!(sam.rest(), "Goodbye.\r\n");
}

#[test]
fn the_connections_commands_may_be_written_with_spaces() {
    let server = Server::start(&[]);
    let (mut kay, mut sam) = (server.create("Kay"), server.create("Sam"));
    kay.expect("table create The Docks=noir-haven", "You are at The Docks (noir-haven), as its GM.");
    kay.expect("invite", "table/join ");
    kay.expect("page Sam over here", "You page Sam, \"over here\"");
    sam.expect("table join Docks", "neither a table");
}

#[test]
fn a_page_reaches_one_person_here_or_at_another_table() {
    let server = Server::start(&[]);
    let (mut gm, [mut sam, mut lee]) = server.table(["Sam", "Lee"]);
    let mut aiko = server.create("Aiko");
    assert_eq!([sam.run("page Lee=psst"), lee.news()], ["Sam whispers to Lee, \"psst\"\n"; 2]);
    assert_eq!(aiko.run("page sam=Any room?"), "You page Sam, \"Any room?\"\n");
    assert_eq!(sam.until("Aiko pages, \"Any room?\"\r\n"), b"");
    aiko.expect("page Nobody=hello", "Nobody is not connected");
    assert_eq!([gm.news(), lee.news()], [""; 2]);

    gm.run("add aiko\r\nassign Aiko=Lee");
    sam.expect("page Aiko=for the character", "Sam whispers to Aiko");
    assert!(lee.news().contains("for the character"));
    assert_eq!(aiko.exchange([]), b"");
}

#[test]
fn a_character_is_built_submitted_and_advanced_by_commands() {
    let server = Server::start(&[]);
    let (mut gm, [mut sam]) = server.table(["Sam"]);
    sam.run("new Mei\r\nset body=6\r\nset mind=5\r\nset soul=5\r\nset Combat Mastery=1\r\nset Melee Attack=1");
    sam.expect("+sheet", "18/30");
    sam.expect("submit", "Mei is submitted");
    sam.expect("approve Mei", "`approve` is for the GM");
    gm.expect("return Mei=Add a flaw", "Mei is submitted");
    sam.expect("set Phobia (heights)=1", "Add a flaw");
    sam.run("submit");
    gm.expect("approve Mei", "The GM approves Mei");
    gm.run("award Mei=2 for the harbour job");
    sam.expect("buy body", "body = 7");
    sam.expect("status", "Health 55/55");
    gm.run("approve Mei");
    sam.expect("status", "Health 60/60");
    sam.expect("ledger", "the harbour job");
    sam.expect("sheet/file", "\nbody = 7\n");
}

#[test]
fn answers_keep_their_place_among_the_tables_news() {
    let server = Server::start(&[]);
    let (mut gm, []) = server.table([]);
    gm.run("add aiko");
    let reply = gm.run("damage Aiko=5\r\nodds roll 3d6\r\nstatus\r\nbogus\r\n:is done.");
    let places = ["Aiko has 70 of 75", "12.5%", "Health 70/75", "no command `bogus`", "Kay is done."];
    let places = places.map(|part| reply.find(part).unwrap_or_else(|| panic!("no {part} in {reply}")));
    assert!(places.is_sorted(), "{reply}");
}

#[test]
fn two_wounds_at_once_both_count() {
    let server = Server::start(&[]);
    let (mut gm, [mut other]) = server.table(["Sam"]);
    gm.run("seat Sam=gm\r\nadd aiko\r\nset Aiko/health=40");
    other.news();
    gm.send("damage Aiko=7\r\n");
    let seen = other.run("damage Aiko=5");
    gm.expect("status", "Health 28/75");
    assert_eq!((seen + &other.news()).matches("Aiko has ").count(), 2);
}

#[test]
fn a_command_cannot_name_a_file_on_the_server() {
    let server = Server::start(&[]);
    let (mut gm, []) = server.table([]);
    let [sheet, log] = ["mei.toml", "log.md"].map(|name| server.data.path().join(name));
    std::fs::write(&sheet, "name = \"Mei\"\n[stats]\nbody = 4\nmind = 4\nsoul = 4\n").unwrap();
    gm.expect(&format!("add {}", sheet.display()), "Sorry");
    gm.run(":waves.");
    gm.expect(&format!("export ={}", log.display()), "Kay waves.");
    assert!(!log.exists());
}

#[test]
fn a_slow_command_says_that_it_is_working() {
    let server = Server::start(&["--lab-seconds", "2"]);
    let (mut gm, []) = server.table([]);
    gm.run("npc/ally brandt=50\r\nnpc thug=100");
    gm.send("simulate 1000000\r\n");
    assert_eq!(gm.until(crate::WORKING), b"");
}

//! Campaigns that were saved in each format, which every later release has to open. Never make them again.
//!
//! The first stops in mid-fight, with a question waiting, and six entries after a snapshot.

use triad_rules::dice::SeededDice;
use triad_rules::document::NoFiles;
use triad_store::{Campaign, Store, TableId};
use triad_table::{History, MemberId, Seq, Table};

use crate::Folder;

fn open(folder: &Folder) -> (Store, Campaign) {
    std::fs::write(folder.0.path().join("triad.db"), include_bytes!("../saved/format-1.db")).unwrap();
    let store = Store::open(folder.0.path()).unwrap();
    let campaign = store.load(TableId(1)).unwrap();
    (store, campaign)
}

/// Each fighter's name, Health, Energy and tags.
fn fighters(table: &Table) -> Vec<String> {
    let fighters = table.view(MemberId::HOST).fighters.into_iter();
    fighters
        .map(|it| format!("{} {} {}: {}", it.name, it.health.unwrap(), it.energy.unwrap(), it.tags.join("; ")))
        .collect()
}

#[test]
fn format_1_opens_whole() {
    let folder = Folder::with([]);
    let (store, mut campaign) = open(&folder);
    let wanted = [
        "Vesper 53 65: submitted; Poison (hurt 2, 3 rounds)",
        "Rin 60 65: aboard Kestrel; Rail Gun: 6 shots",
        "Ysolde 60 92: Force Field",
        "Hana 90 65: as White Tiger",
        "Dutch 75 35: ",
        "Lookout 45 35: hidden",
        "Kestrel 80 0: driven by Rin",
    ];
    assert_eq!(fighters(campaign.table()), wanted);
    assert!(store.load(TableId(2)).unwrap().table().has_characters());
    let sam = store.account_named("Sam").unwrap().unwrap();
    let sam = store.place(sam.id, campaign.id).unwrap().unwrap();
    assert!(campaign.table().view(sam).question.unwrap().is_yours);

    for (who, command, wanted) in [
        (MemberId::HOST, "note", "Dutch is lying"),
        (MemberId::HOST, "library", "Thug"),
        (sam, "scenes", "The docks"),
        (sam, "ledger", "Body 5 to 6"),
        (sam, "diff", "+ mind = 8"),
        (sam, "log 300", "Look up"),
        (sam, "log 300", "(undone) Vesper has 20 of 60 Health"),
        (sam, "decline", "Vesper will take 21 damage"),
        (sam, "check dice 1,2", "Vesper makes a check: mind"),
    ] {
        let reply = store.play(&mut campaign, who, command, &mut SeededDice::new(1), &NoFiles).unwrap();
        let reply = serde_json::to_string(&reply).unwrap();
        assert!(reply.contains(wanted) && !reply.contains("Lookout") && !reply.contains("rude"), "{reply}");
    }
}

#[test]
fn format_1_can_be_undone_to_its_start_and_redone() {
    let folder = Folder::with([]);
    let (store, mut campaign) = open(&folder);
    let saved = campaign.table().clone();
    assert!((1..=262).all(|seq| store.log(campaign.id).entry(Seq(seq)).is_ok()));
    let play = |campaign: &mut Campaign, command: &str| {
        store.play(campaign, MemberId::HOST, command, &mut SeededDice::new(1), &NoFiles).is_ok()
    };
    assert!(play(&mut campaign, "undo 3"));
    assert!(fighters(campaign.table())[0].starts_with("Vesper 60 65"));
    let steps = 3 + (0..100).take_while(|_| play(&mut campaign, "undo")).count();
    assert!(!campaign.table().has_characters());
    assert!(play(&mut campaign, &format!("redo {steps}")));
    assert!(store.load(campaign.id).unwrap().table().state() == saved.state());
}

#[test]
fn format_2_passes_its_checksums() {
    let folder = Folder::with([]);
    std::fs::write(folder.0.path().join("triad.db"), include_bytes!("../saved/format-2.db")).unwrap();
    let campaign = Store::open(folder.0.path()).unwrap().load(TableId(1)).unwrap();
    assert_eq!(fighters(campaign.table()), ["Aiko 70 55: "]);
}

#[test]
fn format_3_knows_whom_the_gm_removed() {
    let folder = Folder::with([]);
    std::fs::write(folder.0.path().join("triad.db"), include_bytes!("../saved/format-3.db")).unwrap();
    let store = Store::open(folder.0.path()).unwrap();
    let (campaign, sam) = (store.load(TableId(1)).unwrap(), store.account_named("Sam").unwrap().unwrap());
    let removed: Vec<_> = campaign.table().departed().map(|(id, _)| Some(id)).collect();
    assert_eq!(removed, [store.place(sam.id, campaign.id).unwrap()]);
}

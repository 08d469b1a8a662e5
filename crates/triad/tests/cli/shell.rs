//! Completions, man pages and colour.

use crate::Folder;

#[test]
fn every_shell_completes_commands_and_their_options() {
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let script = Folder::with([]).run(&format!("completions {shell}")).stdout;
        assert!(script.contains("simulate") && script.contains("time-limit"), "{shell}: {script}");
    }
}

#[test]
fn each_command_has_a_man_page() {
    let folder = Folder::with([]);
    assert!(folder.run("man").stdout.contains(".TH triad 1"));
    assert_eq!(folder.run("man share/man1").status, Some(0));
    let page = std::fs::read_to_string(folder.0.path().join("share/man1/triad-odds-attack.1")).unwrap();
    assert!(page.contains(r"\-\-weapon"), "{page}");
}

#[test]
fn no_color_takes_the_colour_from_results_errors_and_help() {
    let folder = Folder::with([]);
    for line in ["fight --seed 1", "sheet nobody", "--help", "import aiko"] {
        let has_colour = |no_color: &str| {
            let mut command = folder.command(line.split(' '));
            let output = command.env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_color).output().unwrap();
            [output.stdout, output.stderr].concat().contains(&0x1b)
        };
        assert!(has_colour("") && !has_colour("1"), "{line}");
    }
}

#[test]
fn rules_check_takes_a_rules_string() {
    let folder = Folder::with([("mine.toml", "numbers.health_multiplier = 4")]);
    assert_eq!(folder.run("rules check besm2+shock+mine.toml --json").json()["rules"], "besm2+shock+mine");
    assert!(folder.run("rules check besm2+shok").stderr.contains("did you mean `shock`"));
}

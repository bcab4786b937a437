//! Names and messages stay text in every format.

use crate::support::{Folder, assert_contains, find, plugins};

const NAME: &str = "=cmd|<b>\u{1b}[31m\n\"x\"";

#[test]
fn hostile_names_and_messages_stay_text() {
    let folder = Folder::new();
    folder.copy(&plugins::c("broken", "PLAIN"), &format!("plugins/{NAME}.so"));
    folder.enter("rude", &plugins::misbehaving(), "sin = 'markup'");
    folder.list("mcts", "library = 'bundled:easy'\ndescription = \"\\u001b[2J\"");
    let report = folder.json("tournament --games 2 --seed 1 --log run.jsonl");
    find(&report["standings"], "name", NAME);
    assert_contains(report["faults"][0]["message"].as_str().unwrap(), "</script>\x1b[2J");

    let formats =
        ["text", "json", "csv", "html"].map(|format| format!("report run.jsonl --format {format}"));
    let others = [
        "list",
        "list --format csv",
        "check rude --time 2s",
        "watch rude easy",
        "replay run.jsonl --x rude",
    ]
    .map(String::from);
    for command in formats.iter().chain(&others) {
        // Forced colour also turns off the filter that would hide an escape sequence in a pipe.
        let run = folder.finish(
            folder
                .command(command)
                .env("CLICOLOR_FORCE", "1")
                .env_remove("NO_COLOR")
                .spawn()
                .unwrap(),
        );
        let output = run.stdout + &run.stderr;
        assert!(
            output.len() > 50
                && !["\x1b[2J", "<b>\x1b[31m", "\u{9b}"].iter().any(|code| output.contains(code)),
            "{command}:\n{output}"
        );
    }
    let page = folder.ok(&formats[3]);
    assert!(
        !page.contains("<img") && !page.contains("<b>") && page.matches("</script>").count() == 2
    );
    assert_contains(page, "&lt;img src=x onerror=alert(1)&gt;");
    for command in [&formats[2], &others[1]] {
        let table = folder.ok(command);
        let cells: Vec<String> = csv::Reader::from_reader(table.as_bytes())
            .records()
            .flat_map(|row| row.unwrap().iter().map(String::from).collect::<Vec<_>>())
            .collect();
        assert!(
            cells.iter().any(|cell| cell.starts_with("'=cmd"))
                && !cells.iter().any(|cell| cell.starts_with('=')),
            "{table}"
        );
    }
}

#[test]
fn a_log_alone_gives_the_same_report_in_every_format() {
    let folder = Folder::new();
    for format in ["text", "json", "csv", "html"] {
        let live = folder.ok(&format!(
            "tournament easy hard classic --openings 2 --log run.jsonl --force --format {format}"
        ));
        assert_eq!(folder.ok(&format!("report run.jsonl --format {format}")), live);
    }
}

#[test]
fn a_replay_marks_the_blunders() {
    let folder = Folder::new();
    insta::assert_snapshot!(folder.ok("replay '1 5 6 7 3 2 9'"));
    folder.ok("tournament easy hard --games 6 --log run.jsonl");
    assert_eq!(
        folder.json("replay run.jsonl --x HARD --game 3")["moves"],
        folder.games("run.jsonl")[3]["moves"]
    );
    assert_contains(folder.ok("replay 'h8 h9' --board 15x15 --time 1ms"), "not solved in time");
}

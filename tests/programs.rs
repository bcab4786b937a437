//! Programs that speak the Gomocup protocol.

use serde_json::json;

use crate::support::{Folder, assert_contains, find, items, plugins, repository};

fn with_engines(quirks: &[&str]) -> Folder {
    let folder = Folder::new();
    folder.copy(&repository().join("tests/plugins/engine.py"), "engine.py");
    quirks.iter().for_each(|quirk| {
        folder.list(quirk, &format!("command = ['python3', 'engine.py', '{quirk}']"))
    });
    folder
}

#[test]
fn the_conversation_follows_the_protocol() {
    let folder = with_engines(&[]);
    folder.list("echo", "command = ['python3', 'engine.py', 'echo']\noptions = { style = 'bold' }");
    let commands = [("--as o", "5\n"), ("--board 5x4k4 --from 'e4 a1 b3'", "c2\nundo\nd2\n")];
    let heard = commands.map(|(flags, typed)| {
        folder.run_typing(&format!("play --ai echo --move-time 20s {flags}"), typed).stderr
    });
    insta::assert_snapshot!(heard.join("\n"));
}

#[test]
fn engines_with_quirks_play_the_same_games_as_a_plain_plugin() {
    for quirk in
        ["crlf", "cr", "chatty", "no_restart", "deaf_to_restart", "unknown_info", "suggest"]
    {
        let folder = with_engines(&[quirk]);
        let run = format!(
            "tournament {quirk} easy --board 5x4k4 --games 3 --openings 1 --seed 1 --move-time 20s --jobs 1"
        );
        folder.ok(&format!("{run} --log program.jsonl"));
        folder.write("strategies.toml", "");
        folder.enter(quirk, &plugins::c("broken", "PLAIN"), "");
        folder.ok(&format!("{run} --log plugin.jsonl"));
        assert_eq!(folder.games("program.jsonl"), folder.games("plugin.jsonl"), "{quirk}");
    }
}

#[test]
fn engines_are_held_to_the_same_fault_rules() {
    let verdicts = [
        ("error", "panic", "answered: ERROR cannot think"),
        ("off_board", "illegal_move", "-1,0 is off the board"),
        ("sleep", "timeout", "after 500ms"),
        ("exit", "crash", "exited with status 4"),
        ("allocate", "memory", "ran out of memory"),
        ("fussy", "load", "answered RECTSTART 4,3 with: ERROR too small"),
        ("square_only", "load", "never answered RECTSTART 4,3"),
    ];
    let names = verdicts.map(|verdict| verdict.0);
    let report = with_engines(&names).json(&format!(
        "tournament easy {} --board 4x3 --games 2 --max-faults 2 --move-time 500ms",
        names.join(" ")
    ));
    for (name, kind, message) in verdicts {
        let fault = find(&report["faults"], "strategy", name);
        assert_eq!(fault["kind"], kind, "{fault}");
        assert_contains(&fault["message"], message);
    }
    assert_eq!(items(&report["disqualified"]).len(), 5);
}

#[test]
fn engines_are_confined() {
    let folder = with_engines(&["snoop"]);
    if tt_engine::host::os::confinement_gap().is_none() {
        assert_eq!(folder.json("tournament snoop easy --games 2")["faults"], json!([]));
    }
    assert_contains(
        &folder.json("tournament snoop easy --games 2 --unconfined")["faults"],
        "allowed",
    );
}

#[test]
#[cfg(target_os = "linux")]
fn an_engine_that_replaces_itself_from_a_thread_does_not_outlive_a_killed_referee() {
    use crate::support::{children_of, has_ended, wait_until};
    let folder = with_engines(&["slip_away"]);
    let arguments = "tournament slip_away easy --move-time off --jobs 1";
    let mut tt = folder.command(arguments).spawn().unwrap();
    let has_slipped = |process: &u32| {
        std::fs::read(format!("/proc/{process}/cmdline"))
            .is_ok_and(|words| words.starts_with(b"slipped"))
    };
    wait_until(|| children_of(tt.id()).iter().any(has_slipped));
    let children = children_of(tt.id());
    tt.kill().unwrap();
    tt.wait().unwrap();
    wait_until(|| children.iter().all(|&child| has_ended(child)));
}

#[test]
fn the_python_example_plays_any_board() {
    let folder = Folder::new();
    folder.list(
        "pybot",
        &format!("command = [{:?}]", repository().join("strategies/examples/python/bot.py")),
    );
    for board in ["3x3", "7x4k4", "15x15k5"] {
        let report = folder.json(&format!(
            "tournament pybot easy --board {board} --games 20 --openings 2 --seed 1 --move-time 20s"
        ));
        assert_eq!(report["faults"], json!([]));
        assert!(
            find(&report["standings"], "name", "pybot")["score"].as_f64().unwrap() >= 0.75,
            "{board}"
        );
    }
    assert_contains(&folder.check("pybot --time 2s").1[0]["sampled_because"], "it is a program");
}

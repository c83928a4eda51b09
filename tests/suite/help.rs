//! `--help` and shell completions.

use crate::commands::Folder;

fn subcommands() -> Vec<String> {
    let help = Folder::new().run("--help").output();
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let listed = listed.take_while(|line| !line.is_empty());
    let names = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    names
        .filter(|name| !["", "help"].contains(name))
        .map(String::from)
        .collect()
}

#[test]
fn every_subcommand_has_an_example() {
    let names = subcommands();
    assert!(names.contains(&"play".into()), "{names:?}");
    for name in names {
        let help = Folder::new().run(&format!("{name} --help")).output();
        let (_, examples) = help.split_once("Example").expect(&name);
        assert!(examples.contains(&format!("moriarty {name}")), "{help}");
    }
}

#[cfg(unix)]
#[test]
fn every_example_has_arguments_that_are_accepted() {
    let folder = Folder::new();
    for name in subcommands().iter().map(String::as_str).chain([""]) {
        let help = folder.run(&format!("{name} --help")).output();
        let (_, examples) = help.split_once("\nExample").expect(name);
        let lines = examples.lines().skip(1).take_while(|line| !line.is_empty());
        let lines = lines
            .collect::<Vec<_>>()
            .join("\n")
            .replace(['(', ')'], " ");
        crate::manual::check_arguments(&folder, &lines).unwrap();
    }
}

#[test]
fn every_shell_completes_all_that_help_lists() {
    let names = subcommands();
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = Folder::new().run(&format!("completions {shell}")).output();
        assert!(names.iter().all(|name| script.contains(name)), "{shell}");
        assert!(
            script.contains("max-men") && script.contains("version"),
            "{shell}"
        );
        assert!(
            !script.contains("design") && !script.contains("train"),
            "{shell}"
        );
    }
}

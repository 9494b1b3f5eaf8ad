//! The command line, as `--help` shows it.

use std::collections::BTreeSet;

use crate::harness::hoshi;

/// A line for each command, and for each of its flags and variables.
pub fn list() -> BTreeSet<String> {
    let (mut lines, mut commands) = (BTreeSet::new(), vec!["hoshi".to_owned()]);
    while let Some(command) = commands.pop() {
        let output = hoshi(command.split(' ').skip(1).chain(["--help"])).output().unwrap();
        assert!(output.status.success(), "{command}: {output:?}");
        let help = String::from_utf8(output.stdout).unwrap();
        commands.extend(subcommands(&help).map(|name| format!("{command} {name}")));
        lines.extend(flags(&help).chain(variables(&help)).map(|name| format!("{command} {name}")));
        lines.insert(command);
    }
    lines
}

fn subcommands(help: &str) -> impl Iterator<Item = &str> {
    let section = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let entries = section.map_while(|line| line.strip_prefix("  "));
    entries.filter_map(|entry| entry.split(' ').next()).filter(|name| !["", "help"].contains(name))
}

/// A description that mentions a flag is indented further than the flag's own entry.
fn flags(help: &str) -> impl Iterator<Item = &str> {
    let entries =
        help.lines().filter(|line| line.starts_with("  -") || line.starts_with("      --"));
    entries
        .flat_map(|entry| entry.split_whitespace().take_while(|word| word.starts_with('-')))
        .map(|flag| flag.trim_end_matches([',', '.']))
}

fn variables(help: &str) -> impl Iterator<Item = &str> {
    help.split("[env:").skip(1).filter_map(|rest| rest.trim_start().split(['=', ']']).next())
}

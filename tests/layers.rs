//! Holds the workspace to its structure: the match service's layers, and no cycle of imports.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// For each module of one parent, the sibling modules that it imports from.
type Imports = BTreeMap<String, BTreeSet<String>>;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

#[test]
fn a_module_of_the_match_service_imports_only_from_the_layers_below_it() {
    let root = Path::new(ROOT).join("services/match/src/lib.rs");
    let text = fs::read_to_string(&root).unwrap();
    let layer = |module: &str| {
        let declared = text.find(&format!("mod {module};")).unwrap();
        text[..declared].matches("// Layer:").count()
    };
    let imports = imports(&root, true);
    assert!(imports["api"].contains("game"), "the imports are not being found");
    for (module, used) in &imports {
        let upward: Vec<_> = used.iter().filter(|used| layer(used) <= layer(module)).collect();
        assert!(upward.is_empty(), "{module} imports {upward:?}, which are not below it");
    }
}

#[test]
fn no_crate_has_a_cycle_among_its_modules() {
    let folders =
        ["crates", "services"].map(|all| fs::read_dir(Path::new(ROOT).join(all)).unwrap());
    let crates = folders.into_iter().flatten().map(|entry| entry.unwrap().path());
    let crates = crates.chain(["", "loadtest", "proto"].map(|it| Path::new(ROOT).join(it)));
    let roots = crates.flat_map(|it| ["src/lib.rs", "src/main.rs"].map(|root| it.join(root)));
    let mut cycles = Vec::new();
    for root in roots.filter(|root| root.exists()) {
        let nested =
            sources(root.parent().unwrap()).into_iter().filter(|it| it.ends_with("mod.rs"));
        for parent in nested.chain([root.clone()]) {
            let left = in_cycles(imports(&parent, parent == root));
            cycles.extend((!left.is_empty()).then(|| format!("{}: {left:?}", parent.display())));
        }
    }
    assert!(cycles.is_empty(), "{}", cycles.join("\n"));
}

#[test]
fn a_cycle_is_found_through_groups_and_re_exports() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    write("lib.rs", "mod a;\nmod b;\nmod c;\npub use self::a::{One, Two};\n");
    write("a.rs", "use crate::{c::{Three, Four}, b::Five};");
    write("b.rs", "fn f() { super::Two::new() }");
    write("c.rs", "// crate::a is only mentioned.");
    let left = in_cycles(imports(&folder.path().join("lib.rs"), true));
    assert_eq!(left.keys().collect::<Vec<_>>(), ["a", "b"]);
}

/// Strips the modules that import nothing or that nothing imports, until only cycles are left.
fn in_cycles(mut imports: Imports) -> Imports {
    loop {
        let before = imports.clone();
        imports.retain(|module, used| {
            used.retain(|other| before.contains_key(other));
            !used.is_empty() && before.values().any(|used| used.contains(module))
        });
        if imports == before {
            return imports;
        }
    }
}

/// The imports among the modules that the file `parent` declares. Unit tests are left out.
fn imports(parent: &Path, is_root: bool) -> Imports {
    let (folder, text) = (parent.parent().unwrap(), code(parent));
    let declared = text.lines().filter_map(|line| line.split_once("mod ")?.1.strip_suffix(';'));
    let modules: Vec<_> = declared.filter(|&module| module != "tests").collect();
    // A name that the parent re-exports stands for the module that it comes from.
    let mut homes: BTreeMap<_, _> = modules.iter().map(|&it| (it.to_owned(), it)).collect();
    for &module in &modules {
        for prefix in ["use ", "use self::", "use crate::"] {
            for name in names_after(&text, &format!("{prefix}{module}::")) {
                homes.entry(name).or_insert(module);
            }
        }
    }
    let path = folder.iter().rev().take_while(|&part| part != "src").collect::<Vec<_>>();
    let path: String = path.iter().rev().map(|part| format!("{}::", part.display())).collect();
    let absolute = format!("crate::{}", if is_root { "" } else { &path });

    let used_by = |module: &str| {
        let own = [folder.join(format!("{module}.rs"))].into_iter().filter(|file| file.exists());
        let names = own.chain(sources(&folder.join(module))).flat_map(|file| {
            let depth = file.strip_prefix(folder).unwrap().iter().count();
            let relative = "super::".repeat(depth - usize::from(file.ends_with("mod.rs")));
            [&absolute, &relative].map(|prefix| names_after(&code(&file), prefix)).concat()
        });
        let used = names.filter_map(|name| homes.get(&name).copied());
        used.filter(|&other| other != module).map(str::to_owned).collect()
    };
    modules.iter().map(|&module| (module.to_owned(), used_by(module))).collect()
}

/// The names that directly follow each `prefix`, alone or in a group in braces.
fn names_after(text: &str, prefix: &str) -> Vec<String> {
    let word = |text: &str| -> String {
        text.trim_start().chars().take_while(|&it| it.is_alphanumeric() || it == '_').collect()
    };
    let mut names = Vec::new();
    for (at, _) in text.match_indices(prefix).filter(|&(at, _)| !text[..at].ends_with("::")) {
        let (rest, mut depth) = (&text[at + prefix.len()..], 0);
        names.push(word(rest));
        for (index, character) in rest.char_indices() {
            depth += i32::from(character == '{') - i32::from(character == '}');
            match (depth, character) {
                (0, _) => break,
                (1, '{' | ',') => names.push(word(&rest[index + 1..])),
                _ => {}
            }
        }
    }
    names.retain(|name| !name.is_empty());
    names
}

/// A file without its comments and its unit tests.
fn code(file: &Path) -> String {
    let text = fs::read_to_string(file).unwrap();
    let lines = text.lines().take_while(|line| !line.ends_with("mod tests {"));
    lines.map(|line| line.split("//").next().unwrap()).collect::<Vec<_>>().join("\n")
}

fn sources(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let entries = entries.filter(|path| path.file_stem().is_some_and(|stem| stem != "tests"));
    let files = entries.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] });
    files.filter(|file| file.extension().is_some_and(|extension| extension == "rs")).collect()
}

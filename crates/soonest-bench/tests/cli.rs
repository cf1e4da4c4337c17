//! The program, as people run it.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value;

const TRACE: &str =
    "op,time,priority,id\nadd,20,,0\nadd,20,0,1\nadd,35,,2\ncancel,,,2\nremove,20,,1\n";
const QUICK: &str = "--laps 1 --backends radix,heap --peers BinaryHeap";

fn command(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_soonest-bench"));
    command.current_dir(folder).args(arguments.split(' '));
    command
}

/// What it prints if it succeeds, or else its complaint.
fn finish(mut command: Command) -> Result<String, String> {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

fn run(arguments: &str) -> Result<String, String> {
    finish(command(Path::new(env!("CARGO_MANIFEST_DIR")), arguments))
}

fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| text.contains(part)), "{parts:?} in {text}");
}

#[test]
fn a_comparison_prints_a_table_or_json() {
    let arguments = format!("--workloads uniform --sizes 10,2000 --payload 24 --seed 7 {QUICK}");
    let table = run(&arguments).unwrap();
    assert_has(
        &table,
        &["uniform, 24-byte payload", "2,000", "BinaryHeap (exact)", "1.00×", "geometric mean"],
    );

    let results = json(&run(&format!("{arguments} --json")).unwrap());
    let cells = results["cells"].as_array().unwrap().iter().map(|cell| {
        format!("{} {} {}", cell["size"], cell["payload"], cell["scores"].as_array().unwrap().len())
    });
    assert_eq!(cells.collect::<Vec<_>>(), ["10 24 3", "2000 24 3"]);
    assert_eq!(results["seed"], 7);
    assert_eq!(results["environment"]["versions"]["dary_heap"], "0.3.9");
}

#[test]
fn the_quick_comparison_has_the_excerpts_in_any_folder() {
    let folder = tempfile::tempdir().unwrap();
    let table = finish(command(folder.path(), "--laps 1 -b none -p VecDeque")).unwrap();
    assert_has(&table, &["exponential", "ixa-births", "peersim-gossip", "49,911"]);
    assert_has(
        &run(&format!("-w ns3-wifi -s 5 {QUICK}")).unwrap(),
        &["137", "excerpts: the fastest"],
    );
}

#[test]
fn a_bad_option_is_refused_with_the_valid_choices() {
    assert_has(
        &run("--backends splay").unwrap_err(),
        &["splay", "radix, calendar, heap, skiplist"],
    );
    assert_has(&run("--workloads gaussian").unwrap_err(), &["exponential", "cliffs"]);
    assert_has(&run("--payload 5").unwrap_err(), &["4, 24, 56"]);
    assert_has(&run("--sizes 0").unwrap_err(), &["1..=250000000"]);
    assert_has(&run("-w timeouts -b heap -p none").unwrap_err(), &["none of the chosen"]);
}

#[test]
fn a_size_that_cannot_fit_in_memory_is_refused() {
    let peers = "--peers BinaryHeap,dary_heap,priority-queue,pairing-heap,radix-heap,VecDeque";
    let arguments = format!("-w payload-56 -s 250000000 -b radix,calendar,heap,skiplist {peers}");
    assert_has(&run(&arguments).unwrap_err(), &["250,000,000 needs about", "GiB of memory"]);
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = command(Path::new("."), &format!("-w ties -s 10 {QUICK}"));
    let output = command.stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[test]
fn replay_reads_standard_input_and_names_the_fastest() {
    let mut command = command(Path::new("."), "replay - --laps 1");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(TRACE.as_bytes()).unwrap();
    let said = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    assert_has(
        &said,
        &[
            "3 adds, 1 removals, 1 cancels",
            "on: radix, calendar, heap, skiplist",
            "The fastest backend on",
            "ms over BinaryHeap",
        ],
    );
}

#[test]
fn replay_refuses_a_wrong_file_with_its_line_and_cause() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("wrong.csv"), TRACE.replace("remove,20,,1", "remove,20,,0"))
        .unwrap();
    let error = |arguments| finish(command(folder.path(), arguments)).unwrap_err();
    assert_has(&error("replay wrong.csv"), &["wrong.csv:6: removal out of order"]);
    assert_has(&error("replay missing.csv"), &["missing.csv: "]);
}

#[test]
#[cfg(unix)]
fn a_report_has_json_plots_and_a_page_in_which_a_files_name_stays_text() {
    let (folder, name) = (tempfile::tempdir().unwrap(), "<b>|[x](y)&\"\x1b[31m\n.csv");
    fs::write(folder.path().join(name), TRACE).unwrap();
    let mut report = command(folder.path(), &format!("report --max-size 30 {QUICK}"));
    report.arg(name);
    let table = finish(report).unwrap();
    assert!(table.contains(r#"<b>|[x](y)&"\u{1b}[31m\n.csv"#) && !table.contains('\x1b'));

    let read = |file| fs::read_to_string(folder.path().join("results").join(file)).unwrap();
    assert_eq!(json(&read("results.json"))["cells"][0]["workload"], name);
    assert_has(&read("README.md"), &[r"\<b\>\|\[x\](y)\&", "![hold](hold.svg)", "## Known biases"]);
    assert_has(&read("README.md"), &["traces, in full", "from full recordings"]);
    assert_has(&read("traces.svg"), &["&lt;b&gt;|[x](y)&amp;"]);
    assert_has(&read("hold.svg"), &["exponential", "BinaryHeap"]);
}

#[test]
fn a_page_is_redrawn_from_format_1_with_the_cost_of_a_plain_build() {
    let (folder, native) = (tempfile::tempdir().unwrap(), include_str!("format-1.json"));
    fs::write(folder.path().join("results.json"), native).unwrap();
    fs::write(folder.path().join("plain.json"), native.replace("21.94,22.28,22.09", "44.18"))
        .unwrap();
    finish(command(folder.path(), "report --redraw --out .")).unwrap();
    let page = fs::read_to_string(folder.path().join("README.md")).unwrap();
    assert_has(&page, &["radix 1.78×", "radix takes 2.00× as long"]);
}

#[test]
fn the_families_and_workloads_of_earlier_releases_open_under_their_present_names() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("results.json"), include_str!("earlier-families.json")).unwrap();
    finish(command(folder.path(), "report --redraw --out .")).unwrap();
    let page = fs::read_to_string(folder.path().join("README.md")).unwrap();
    for (family, cells) in [
        ("Agenda", &["keep-alive, 1,000"][..]),
        ("Layers", &["agenda-hold, 30", "simulator, 30"]),
        ("Lateness", &["burst, 1,000,000"]),
        ("Memory", &["memory-timeouts, 100,000"]),
        ("Pauses", &["pause-timeouts, 1,000,000"]),
    ] {
        assert_has(page.split("## ").find(|section| section.starts_with(family)).unwrap(), cells);
    }
}

#[test]
fn a_result_file_of_format_1_opens_and_compares() {
    let changes = run("report --compare tests/format-1.json tests/format-1.json").unwrap();
    assert_has(&changes, &["exponential, 30: radix", "1.00×", "geometric mean"]);
    let later = include_str!("format-1.json").replace(r#""format":1"#, r#""format":2"#);
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("later.json"), later).unwrap();
    let refusal = finish(command(folder.path(), "report --compare later.json later.json"));
    assert_has(&refusal.unwrap_err(), &["format 2"]);
    assert_has(
        &run("report --compare Cargo.toml Cargo.toml").unwrap_err(),
        &["Cargo.toml: not a result file"],
    );
}

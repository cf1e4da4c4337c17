//! Files as people save them, and files that are wrong.

use std::io::{self, Read, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use soonest_core::Time;
use soonest_trace::{Fault, Limits, ReadError, TimeKind, Trace};

const CLEAN: &str = "op,time,priority,id
add,2000,,0
add,2000,3,1
add,35,,2
cancel,,,2
remove,2000,,1
";

fn read(bytes: impl AsRef<[u8]>) -> Result<Trace, ReadError> {
    Trace::read("t.csv", bytes.as_ref())
}

fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut gzip = GzEncoder::new(Vec::new(), Compression::default());
    gzip.write_all(bytes.as_ref()).unwrap();
    gzip.finish().unwrap()
}

fn rows(trace: &Trace) -> Vec<String> {
    let rows = trace.ops().iter().map(|op| {
        let time = trace.time_kind().show(op.key());
        format!("{} {time} {} {}", op.action().name(), op.priority(), op.id())
    });
    rows.collect()
}

/// A file that adds an event at each of the times.
fn adding(separator: char, times: &[&str]) -> String {
    let rows = times.iter().enumerate().map(|(id, time)| format!("add|\"{time}\"|{id}\n"));
    format!("op|time|id\n{}", rows.collect::<String>()).replace('|', &separator.to_string())
}

#[track_caller]
fn times(file: String) -> String {
    let trace = read(file).unwrap();
    let times = trace.ops().iter().map(|op| format!(" {}", trace.time_kind().show(op.key())));
    format!("{}:{}", trace.time_kind(), times.collect::<String>())
}

#[track_caller]
fn refused(bytes: impl AsRef<[u8]>, line: u64, cause: &str) {
    let message = read(bytes).unwrap_err().to_string();
    let place = format!("t.csv:{line}: ");
    assert!(message.starts_with(&place) && message.contains(cause), "{message}");
}

#[test]
fn the_first_format_still_opens() {
    let trace = Trace::open("tests/samples/format-1.csv").unwrap();
    let expected = [
        "add 20 4294967295 0",
        "add 20 0 1",
        "add 35 4294967295 2",
        "add 18446744073709551615 7 3",
        "cancel 35 4294967295 2",
        "remove 20 0 1",
        "remove 20 4294967295 0",
    ];
    assert_eq!(rows(&trace), expected);
    assert_eq!((trace.adds(), trace.removes(), trace.cancels(), trace.other_ties()), (4, 2, 1, 0));
    assert_eq!((trace.peak_pending(), trace.mean_pending()), (4, 16.0 / 7.0));
    assert_eq!(trace.time_kind(), TimeKind::U64);
}

#[test]
fn files_as_people_save_them_read_like_the_clean_one() {
    let cells = |change: &dyn Fn(&mut Vec<String>)| -> String {
        let lines = CLEAN.lines().map(|line| {
            let mut cells = line.split(',').map(String::from).collect();
            change(&mut cells);
            cells.join(",") + "\n"
        });
        lines.collect()
    };
    let around = |before: &str, after: &str| {
        cells(&|cells| cells.iter_mut().for_each(|cell| *cell = format!("{before}{cell}{after}")))
    };
    let texts = [
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', "\r\r\n"),
        CLEAN.trim_end().into(),
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace('\n', "\n\n , ,,\n \t\n"),
        CLEAN.to_uppercase(),
        CLEAN.replace(',', ";"),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', "|"),
        format!("Run 7; time in ns, \"first try\n,,,\nsep=,\n{CLEAN}"),
        format!("# {CLEAN}"),
        format!("#{}", around("\"", "\"")),
        format!("# {}", cells(&|cells| cells.rotate_left(2))),
        format!("# id, op, time\n# A note.\n{CLEAN}"),
        CLEAN.replace('\n', "\n# a note,\"with an open quote\n#add,1,,9\n"),
        CLEAN.replace('\n', "\r#\r") + "# The end.",
        cells(&|cells| cells.insert(0, "#".into())),
        around(" ", "  "),
        around("\u{a0}", "\u{a0}"),
        around("\"", "\""),
        around(" \"", "\" "),
        cells(&|cells| cells.reverse()),
        cells(&|cells| cells.insert(1, "\"a \"\"note\"\", with; marks\"".into())),
        cells(&|cells| cells.push(String::new())),
        CLEAN.replace(",0\n", ",A\n").replace(",1\n", ",a\n").replace(",2\n", ",réponse 2\n"),
        CLEAN.replace(",3,", ",3.0,"),
        CLEAN.replace("cancel,,,", "cancel,NA,nan,").replace(",,", ",None,"),
        CLEAN.replace("cancel,,", "cancel,35,").replace("remove,2000,", "remove,,3"),
    ];
    let utf16: Vec<u8> =
        format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1 = [b"dur\xe9e\n", CLEAN.as_bytes()].concat();
    let gzips = [gzip(CLEAN), gzip(&utf16), [gzip(&CLEAN[..30]), gzip(&CLEAN[30..])].concat()];
    let clean = rows(&read(CLEAN).unwrap());
    for file in texts.map(String::into_bytes).into_iter().chain([utf16, latin1]).chain(gzips) {
        let shown = String::from_utf8_lossy(&file);
        for trace in [read(&file), Trace::read("t.csv", Trickle(&file, false))] {
            let trace = trace.unwrap_or_else(|error| panic!("{error}\n{shown}"));
            assert_eq!(rows(&trace), clean, "{shown}");
        }
    }
}

/// A pipe at its worst: a byte at a time, with a signal before each.
struct Trickle<'a>(&'a [u8], bool);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1 = !self.1;
        if self.1 {
            Err(io::ErrorKind::Interrupted.into())
        } else {
            (&mut self.0).take(1).read(buffer)
        }
    }
}

#[test]
fn without_a_priority_column_all_events_have_the_lowest_priority() {
    assert_eq!(rows(&read("id,op,time\n7,add,1\n").unwrap()), ["add 1 4294967295 0"]);
}

#[test]
fn a_value_that_starts_with_a_hash_is_never_dropped_as_a_comment() {
    assert_eq!(read("id,op,time\n#1,add,5\n#2,add,6\n").unwrap().adds(), 2);
    refused("time,op,id\n5,add,a\n#N/A,add,b\n", 3, "time \"#N/A\" is not a number");
    refused("id,op,time\na,add,5\n# A note.\n", 3, "if op is the first column");
}

#[test]
fn an_id_is_free_again_once_its_event_is_gone() {
    let trace = read("op,time,priority,id\nadd,1,0,a\nremove,1,,a\nadd,2,0,a\ncancel,,,a").unwrap();
    assert_eq!(rows(&trace), ["add 1 0 0", "remove 1 0 0", "add 2 0 1", "cancel 2 0 1"]);
}

#[test]
fn times_take_the_narrowest_type_that_holds_them_exactly() {
    for (cells, expected) in [
        (&["9007199254740993", "+7", "-0"][..], "u64: 9007199254740993 7 0"),
        (&["9223372036854775807", "-5", "\u{2212}6"], "i64: 9223372036854775807 -5 -6"),
        (&["-9223372036854775808"], "i64: -9223372036854775808"),
        (&["3", "-4", "0.1", "5"], "f64: 3.0 -4.0 0.1 5.0"),
        (&["2e3", "1.5E-07", "-0.0", "inf", "-Infinity"], "f64: 2000.0 1.5e-7 0.0 inf -inf"),
        (&["9223372036854775808", ".5"], "f64: 9.223372036854776e18 0.5"),
        (&["1.234"], "f64: 1.234"),
    ] {
        assert_eq!(times(adding(',', cells)), expected);
    }
}

#[test]
fn a_mark_that_may_group_thousands_stands_only_if_another_time_proves_it_decimal() {
    assert_eq!(times(adding(';', &["1,234", "0,5"])), "f64: 1.234 0.5");
    assert_eq!(times(adding(';', &["0.125", "1.234"])), "f64: 0.125 1.234");
    refused(adding(';', &["7", "1,234", "2,500"]), 3, "time \"1,234\" is ambiguous");
    refused(adding(',', &["1,234"]), 2, "ambiguous");
    refused(adding(';', &["1.234", "7"]), 2, "ambiguous");
    refused(adding(';', &["0.5", "1,234"]), 3, "ambiguous");
    refused(adding(';', &["0,5", "1.234"]), 3, "ambiguous");
    for grouped in ["1,234,567", "1.234,5", "1\u{a0}234"] {
        refused(adding(';', &[grouped]), 2, "without thousands separators");
    }
    refused("op,time,priority,id\nadd,1,5,,0\n", 2, "more cells than the header's 4");
}

#[test]
fn a_time_that_is_no_number_or_too_large_is_refused() {
    for time in ["soon", "NaN", "12:30", "0x10", "5 ms", "#DIV/0!", "-"] {
        refused(adding(',', &["1", time]), 3, &format!("time \"{time}\" is not a number"));
    }
    for time in ["18446744073709551616", "-9223372036854775809", "1e999", &"9".repeat(50)] {
        refused(adding(',', &[time]), 2, "does not fit in 64 bits");
    }
    refused(adding(',', &[""]), 2, "the row has no time");
}

#[test]
fn an_integer_that_a_mixed_file_cannot_hold_is_refused() {
    let (odd, huge) = ("9007199254740993", "18446744073709551615");
    refused(adding(',', &[odd, "1", "0.5"]), 4, &format!("time {odd} on line 2 is an integer"));
    refused(adding(',', &["0.5", odd]), 3, "exactly beside the float time on line 2");
    refused(adding(',', &["0.5", huge]), 3, "exactly beside the float time on line 2");
    refused(adding(',', &[huge, "-1"]), 3, "exactly beside the negative time on line 3");
}

#[test]
fn two_times_that_a_float_would_make_one_are_refused() {
    for [earlier, time] in [
        ["1700000000.000000200", "1700000000.000000150"],
        ["1700000000.000000200", "1700000000.000000238"],
        ["1700000000.0000002", "1700000000.00000015"],
        ["1700000000.0000002", "1700000000.0000003"],
        ["1700000000,000000200", "1700000000,000000150"],
        ["1700000000", "1700000000.000000001"],
        ["1700000000.000000001", "1700000000"],
        ["9007199254740992.0", "9007199254740993.0"],
        ["1.700000000000000200e18", "1.700000000000000150e18"],
        ["0", "1e-400"],
        ["0.0", "1e-99999999999999999999"],
    ] {
        let cause = format!(
            "time \"{time}\" is not the earlier time \"{earlier}\", \
             but a 64-bit float cannot hold them apart: write the times as integers"
        );
        refused(adding(';', &[earlier, "7", time]), 4, &cause);
    }
    let start = "op,time,id\nadd,1.5,a\nadd,1700000000.000000200,b\nremove,,a\n";
    refused(format!("{start}remove,1700000000.000000150,b\n"), 5, "cannot hold them apart");
    refused(format!("{start}remove,,b\nadd,1700000000.000000150,c"), 6, "cannot hold them apart");
}

#[test]
fn long_times_read_while_they_stay_apart() {
    let tenth =
        ["0.1", "0.10000000000000001", "1.000000000000000056e-01", "0.100000000000000000000"];
    assert_eq!(times(adding(',', &tenth)), "f64: 0.1 0.1 0.1 0.1");
    let zeros = ["0", "-0.0", "0e5", "inf", "+Infinity"];
    assert_eq!(times(adding(',', &zeros)), "f64: 0.0 0.0 0.0 inf inf");
    let nanoseconds = ["1700000000.000000150", "1700000000.250000001"];
    assert_eq!(times(adding(',', &nanoseconds)), "f64: 1700000000.0000002 1700000000.25");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_float_reads_as_itself_at_every_precision_that_names_it(time: f64, digits in 16..900_usize) {
        let prints =
            [format!("{time:?}"), format!("{time:.digits$e}"), format!("{time:.18E}"), format!("{time:e}")];
        let trace = read(adding(',', &prints.each_ref().map(String::as_str)))?;
        prop_assert!(trace.ops().iter().all(|op| f64::from_key(op.key()) == time));
    }
}

#[test]
fn a_whole_priority_may_be_written_as_a_float() {
    for (cell, priority) in [
        ("1e+05", 100_000),
        ("3.000000e+00", 3),
        ("3,000E+00", 3),
        ("1.5e1", 15),
        ("0.000", 0),
        ("4.294967294000000000e+09", u32::MAX - 1),
    ] {
        let trace = read(format!("op;time;priority;id\nadd;1;{cell};a\n")).unwrap();
        assert_eq!(trace.ops()[0].priority(), priority, "{cell}");
    }
    for cell in ["1e-1", "1e10", "-1e0", "3.00000000000000000001", "1e-400", "inf", "1,000"] {
        let cause = format!("priority \"{cell}\" is out of range or not");
        refused(format!("op;time;priority;id\nadd;1;{cell};a\n"), 2, &cause);
    }
}

#[test]
fn a_wrong_row_is_refused_with_its_line_and_cause() {
    for (row, cause) in [
        ("pop,2000,,0", "unknown operation \"pop\""),
        ("\u{1b}[31m,1,,0", "unknown operation \"\\u{1b}[31m\""),
        ("add,1,-1,9", "priority \"-1\" is out of range"),
        ("add,1,4294967296,9", "priority \"4294967296\" is out of range"),
        ("add,1,1.5,9", "priority \"1.5\""),
        ("add,1,1.000,9", "priority \"1.000\""),
        ("add,1", "the row has no id"),
        ("add,1,,0", "id \"0\" is already pending: it was added on line 2"),
        ("remove,2000,,1", "cannot remove id \"1\": it is not pending"),
        ("cancel,,,2", "cannot cancel id \"2\": it is not pending"),
        ("remove,2001,,0", "id \"0\" was added with another time, on line 2"),
        ("remove,2000,1,0", "id \"0\" was added with another priority"),
        ("add,1,,\"9\nadd,2,,10", "a quote is opened"),
    ] {
        refused(format!("{CLEAN}{row}\n"), 7, cause);
    }
}

#[test]
fn a_removal_out_of_order_is_refused() {
    let cause = "at time 2000, but the one added on line 7 is pending at time 1999";
    refused(format!("{CLEAN}add,1999,,9\nremove,2000,,0\n"), 8, cause);
    refused(format!("{CLEAN}add,2000,5,9\nremove,2000,,0\n"), 8, "at time 2000 with priority 5");
}

#[test]
fn lines_are_counted_as_an_editor_counts_them() {
    let text =
        "Title\n\nop,time,id,note\nadd,1,a,\"two\nlines\"\n# A note.\n,,\nadd,2,b\nadd,3,c\n";
    for ending in ["\n", "\r\n", "\r"] {
        let trace = read(text.replace('\n', ending)).unwrap();
        assert_eq!([0, 1, 2].map(|index| trace.line(index)), [4, 8, 9]);
        refused(format!("{text}\noops").replace('\n', ending), 11, "unknown operation");
    }
}

#[test]
fn a_file_without_a_header_or_rows_is_refused() {
    refused("", 1, "the file is empty");
    refused(gzip(""), 1, "the file is empty");
    refused("\u{feff}\n \n", 1, "the file is empty");
    refused("\nop,time,priority,id\n", 2, "a header but no rows");
    refused("add,20,,0\nadd,21,,1\n", 1, "no header");
    refused("Title\nop,when,id\nadd,20,0\n", 2, "the header has no time column");
    refused("op,time,id,Time\n", 1, "two time columns");
    let error = Trace::open("tests/samples/absent.csv").unwrap_err();
    assert!(error.to_string().starts_with("tests/samples/absent.csv: "), "{error}");
}

#[test]
fn a_file_that_is_not_text_is_refused_without_showing_its_bytes() {
    let archives = ["csv.zip", "stored.zip", "csv.xz", "csv.bz2", "tar.gz"]
        .map(|ending| std::fs::read(format!("tests/samples/archive.{ending}")).unwrap());
    let unmarked_utf16 = CLEAN.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in archives.into_iter().chain([unmarked_utf16, gzip(gzip(CLEAN))]) {
        let message = read(file).unwrap_err().to_string();
        assert!(message.contains("is not CSV or gzip") && message.is_ascii(), "{message}");
    }
}

#[test]
fn a_gzip_that_is_cut_anywhere_or_damaged_is_refused() {
    let mut whole = gzip(CLEAN);
    for end in 2..whole.len() {
        let error = read(&whole[..end]).unwrap_err();
        assert!(matches!(error.fault(), Fault::TruncatedGzip), "at {end}: {error}");
    }
    let checksum = whole.len() - 8;
    whole[checksum] ^= 1;
    assert!(matches!(read(whole).unwrap_err().fault(), Fault::DamagedGzip(_)));
}

#[test]
fn the_limits_are_exact() {
    let mut limits = Limits::default();
    (limits.line_bytes, limits.lines, limits.text_bytes) = (19, 6, CLEAN.len() as u64);
    let within = |limits| Trace::read_within("t.csv", CLEAN.as_bytes(), limits);
    assert!(within(limits).is_ok());
    let mut less = [limits; 3];
    less[0].line_bytes -= 1;
    less[1].lines -= 1;
    less[2].text_bytes -= 1;
    let [long, many, much] = less.map(|limits| within(limits).unwrap_err());
    assert_eq!(long.to_string(), "t.csv:1: the line is over the limit of 18 bytes");
    assert_eq!(many.to_string(), "t.csv:6: the file is over the limit of 5 lines");
    assert!(matches!(much.fault(), Fault::TooMuchText(_)));
}

/// Its bytes, over and over.
struct Endless(io::Cursor<Vec<u8>>);

impl Read for Endless {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.0.position() == self.0.get_ref().len() as u64 {
            self.0.set_position(0);
        }
        self.0.read(buffer)
    }
}

#[test]
fn a_gzip_that_never_ends_is_refused() {
    let mut limits = Limits::default();
    (limits.lines, limits.text_bytes) = (500_000, 64 << 20);
    for (start, unit, cause) in [
        ("", "\0", "over the limit of 65536 bytes"),
        ("", "\n", "over the limit of 500000 lines"),
        ("", "title\n", "no header"),
        (CLEAN, "\r\n", "over the limit of 500000 lines"),
        (CLEAN, ",", "over the limit of 65536 bytes"),
        (CLEAN, "#", "over the limit of 65536 bytes"),
        (CLEAN, "#\n", "over the limit of 500000 lines"),
        (CLEAN, ",,,\n", "grows more than 100-fold"),
        (CLEAN, "add,1,,a\nremove,1,,a\n", "grows more than 100-fold"),
        (&format!("{CLEAN}\""), "\n", "a quote is opened"),
    ] {
        let (start, rest) = (gzip(start), Endless(io::Cursor::new(gzip(unit.repeat(30_000)))));
        let error = Trace::read_within("t.csv", start.as_slice().chain(rest), limits).unwrap_err();
        assert!(error.to_string().contains(cause), "{unit:?}: {error}");
    }
}

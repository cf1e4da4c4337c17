//! Says which backend suits a trace, and how much time it would save the program.

use super::figure;
use crate::contender::Rival;
use crate::results::{Cell, Score};
use crate::text::printable;

/// A paragraph on the cell of a trace of `steps` steps. It is empty if none of ours took part.
pub(crate) fn verdict(cell: &Cell, steps: f64) -> String {
    let Some(fastest) = cell.best(Rival::Ours) else { return String::new() };
    let choice =
        format!("The fastest backend on {} is {}.", printable(&cell.workload), fastest.name);
    let Some(baseline) = cell.score("BinaryHeap") else { return choice + "\n\n" };
    let [ours, theirs] = [fastest, baseline].map(|score: &Score| score.median() * steps / 1e6);
    format!(
        "{choice}\nIt {} {} ms over BinaryHeap on the whole trace: {} ms against {} ms.\n\
         A program can gain no more than its queue's share of its running time.\n\n",
        if ours <= theirs { "saves" } else { "loses" },
        figure((theirs - ours).abs()),
        figure(ours),
        figure(theirs),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::Results;

    #[test]
    fn the_saving_is_the_difference_of_the_medians_over_all_steps() {
        let verdict_on =
            |json: &str| verdict(&Results::from_json(json.as_bytes()).unwrap().cells[0], 2e6);
        let json = include_str!("../../tests/format-1.json");
        let saving =
            "It saves 34.7 ms over BinaryHeap on the whole trace: 44.2 ms against 78.9 ms.";
        assert_eq!(verdict_on(json).lines().nth(1), Some(saving));
        assert!(verdict_on(&json.replace("21.94,22.28,22.09", "49.43")).contains("loses 20.0 ms"));
        assert!(verdict_on(&json.replace("BinaryHeap", "dary_heap")).ends_with("is radix.\n\n"));
    }
}

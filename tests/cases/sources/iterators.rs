// Chains of iterators on the standard collections, for the benchmark of recording.
use std::collections::{BTreeMap, HashMap};

pub fn commonest(text: &str, count: usize) -> Vec<(String, usize)> {
    let mut uses = HashMap::new();
    for word in text.split_whitespace().map(str::to_lowercase) {
        *uses.entry(word).or_insert(0) += 1;
    }
    let mut ranked: Vec<_> = uses.into_iter().filter(|(word, _)| word.len() > 2).collect();
    ranked.sort_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
    ranked.into_iter().take(count).collect()
}

pub fn sums(rows: &[Vec<i64>]) -> BTreeMap<usize, i64> {
    rows.iter()
        .enumerate()
        .map(|(at, row)| (at, row.windows(2).zip(row.iter().rev()).map(|(pair, x)| (pair[1] - pair[0]) * x).sum()))
        .filter(|(_, sum)| *sum != 0)
        .collect()
}

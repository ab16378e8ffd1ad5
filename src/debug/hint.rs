//! What a mistyped name may have meant.

const MOST_SUGGESTIONS: usize = 3;

/// A question such as "did you mean `a` or `b`?", if any known name is like `name`.
pub fn did_you_mean<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let name = name.to_lowercase();
    let most_edits = (name.chars().count() / 3).clamp(1, 4);
    let edits_to = |known: &str| {
        let known = known.trim_start_matches('_').to_lowercase();
        let is_in_reach = known.len().abs_diff(name.len()) <= 2 * most_edits;
        let edits = is_in_reach.then(|| strsim::osa_distance(&name, &known));
        let is_part = name.len() > 2 && known.contains(&name);
        edits.filter(|&edits| edits <= most_edits).or(is_part.then_some(most_edits + 1))
    };
    let mut near: Vec<_> =
        known.into_iter().filter_map(|known| Some((edits_to(known)?, known))).collect();
    near.sort_unstable();
    near.dedup();
    let quoted: Vec<_> =
        near.iter().take(MOST_SUGGESTIONS).map(|(_, known)| format!("`{known}`")).collect();
    Some(match quoted.split_last()? {
        (only, []) => format!("did you mean {only}?"),
        (last, others) => format!("did you mean {} or {last}?", others.join(", ")),
    })
}

//! What a line of C does with a variable, by its text alone.

bitflags::bitflags! {
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub struct Mentions: u8 {
        const ASSIGNS = 1;
        /// Outside the head of a `for`, whose counter the compiler may turn round.
        const READS = 2;
        /// It is `volatile` or its address is taken, so it is always kept in memory.
        const PINS = 4;
        /// It assigns with a plain `=`, and has no more use for the result.
        const SETS = 8;
    }
}

const COMPOUND: [&str; 12] =
    ["++", "--", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="];

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

impl Mentions {
    pub fn of(name: &str, line: &str) -> Self {
        let line = line.split("//").next().unwrap_or_default();
        let uses = line.match_indices(name).filter_map(|(at, _)| {
            let (before, after) = (&line[..at], &line[at + name.len()..]);
            let is_member = before.trim_end().ends_with('.') || before.trim_end().ends_with("->");
            let is_other = before.ends_with(is_in_word) || after.starts_with(is_in_word);
            (!is_member && !is_other).then(|| Self::between(before.trim_end(), after.trim_start()))
        });
        uses.collect()
    }

    fn between(before: &str, after: &str) -> Self {
        let is_stored_to = after.starts_with('=') && !after.starts_with("==");
        let is_stepped = after.starts_with("++") || after.starts_with("--");
        let is_followed = after.starts_with(['[', '.']) || after.starts_with("->");
        let ahead_of_stars = before.trim_end_matches(['*', ' ', '\t']);
        // `char *p = 0` sets the pointer, and `*p = 0` does not.
        let is_declared = ahead_of_stars.ends_with(|it| is_in_word(it) || it == ',')
            && !["else", "do", "return"].iter().any(|word| ahead_of_stars.ends_with(word));
        let is_target = !before.ends_with('*') || is_declared;
        let is_changed = is_stepped
            || is_target && COMPOUND.iter().any(|operator| after.starts_with(operator))
            || !is_followed && (before.ends_with("++") || before.ends_with("--"));

        let statement = before.rsplit([';', '{', '}']).next().unwrap_or_default();
        let declarator = statement
            .rsplit_once('(')
            .map_or(statement, |(_, parameters)| parameters.rsplit(',').next().unwrap_or_default());
        let is_volatile =
            is_declared && declarator.rsplit('*').next().is_some_and(|it| it.contains("volatile"));
        let is_addressed = !is_followed
            && before.strip_suffix('&').map(str::trim_end).is_some_and(|left| {
                let is_cast = left.strip_suffix(')').is_some_and(|it| it.trim_end().ends_with('*'));
                is_cast || !left.ends_with(|it| is_in_word(it) || ")]&".contains(it))
            });

        let mut mentions = Self::empty();
        mentions.set(Self::ASSIGNS, is_changed || is_stored_to && is_target);
        mentions.set(Self::READS, !(is_stored_to && is_target || is_in_head_of_for(before)));
        let is_statement = before.matches('(').count() == before.matches(')').count();
        mentions.set(Self::SETS, is_stored_to && is_target && is_statement);
        mentions.set(Self::PINS, is_volatile || is_addressed);
        mentions
    }
}

fn is_in_head_of_for(before: &str) -> bool {
    before.match_indices("for").any(|(at, word)| {
        let Some(head) = before[at + word.len()..].trim_start().strip_prefix('(') else {
            return false;
        };
        let mut depths = head.chars().scan(1, |depth, character| {
            *depth += i32::from(character == '(') - i32::from(character == ')');
            Some(*depth)
        });
        !before[..at].ends_with(is_in_word) && depths.all(|depth| depth > 0)
    })
}

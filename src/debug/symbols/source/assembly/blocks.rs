//! The statements that a macro, a repeat, a struct or an `IF` encloses.

use super::directives::Directive;
use super::statements::Statement;

impl Directive {
    /// Whether a block follows. rasm's `struct actor hero` makes one instead of defining it.
    pub fn opens(self, statement: &Statement) -> bool {
        match self {
            Self::Struct => !statement.operands.contains([' ', '\t']),
            _ => matches!(self, Self::Macro | Self::Repeat | Self::Loop | Self::If),
        }
    }

    fn closer(self) -> Self {
        match self {
            Self::If => Self::EndIf,
            Self::Struct => Self::EndStruct,
            _ => Self::EndBlock,
        }
    }

    /// The block that this directive opens, and all from its last statement on, which may have a label.
    pub fn block(self, rest: &[Statement]) -> (&[Statement], &[Statement]) {
        let end = self.at_own_depth(rest).find(|&(_, directive)| directive == self.closer());
        rest.split_at(end.map_or(rest.len(), |(index, _)| index))
    }

    /// The directives in `statements` that no block of this kind encloses, with their indices.
    fn at_own_depth(self, statements: &[Statement]) -> impl Iterator<Item = (usize, Self)> {
        let mut depth = 0u32;
        statements.iter().enumerate().filter_map(move |(index, statement)| {
            let directive = Self::named(&statement.word)?;
            if directive.opens(statement) && directive.closer() == self.closer() {
                depth += 1;
            } else if depth > 0 {
                depth -= u32::from(directive == self.closer());
            } else {
                return Some((index, directive));
            }
            None
        })
    }

    /// Each branch of an `IF`'s block, after the statement that has its condition.
    pub fn branches<'a>(
        first: &'a Statement,
        body: &'a [Statement],
    ) -> Vec<(&'a Statement, &'a [Statement])> {
        let (mut branches, mut condition, mut start) = (Vec::new(), first, 0);
        for (index, _) in Self::If.at_own_depth(body).filter(|&(_, it)| it == Self::Else) {
            branches.push((condition, &body[start..index]));
            (condition, start) = (&body[index], index + 1);
        }
        branches.push((condition, &body[start..]));
        branches
    }
}

//! C's ways into a variable, such as `enemies[2].x`, `e->hp` and `*p`.

use anyhow::{Context, Result, bail, ensure};

use super::Scope;
use super::evaluate::Fault;
use super::tree::{Access, Step};
use crate::common::Bank;
use crate::debug::hint::did_you_mean;
use crate::debug::symbols::{CValue, StackFrame};

impl Access {
    /// Makes sure that some variable has these parts, and gives the bank that they are in.
    pub(super) fn check(&self, wants_number: bool) -> Result<Bank> {
        let (variables, name) = (self.symbols.c_variables(), &self.name);
        ensure!(
            !variables.is_empty(),
            "`{name}` has no known type\nhelp: types come from sdcc's .cdb (`--debug`) or z88dk's \
             map (`-debug`); without them, write `byte({name} + 2)` and the like"
        );
        let tried: Vec<_> =
            variables.all_named(name).map(|root| self.check_from(root, wants_number)).collect();
        if tried.len() > 1 && tried.iter().any(Result::is_ok) {
            return Ok(Bank::AnyRam);
        }
        tried.into_iter().next().with_context(|| {
            let hint = did_you_mean(name, variables.names()).map(|hint| format!("\nhelp: {hint}"));
            format!("there is no C variable `{name}`{}", hint.unwrap_or_default())
        })?
    }

    fn check_from(&self, mut part: CValue, wants_number: bool) -> Result<Bank> {
        for step in &self.steps {
            let kind = part.type_name();
            part = match step {
                Step::Member(member) => part.any_member(member).with_context(|| {
                    match part.member_names().collect::<Vec<_>>().join("`, `") {
                        none if none.is_empty() => format!("`{kind}` has no members"),
                        known => {
                            format!("`{kind}` has no member `{member}`\nhelp: it has `{known}`")
                        }
                    }
                })?,
                _ => (part.any_element())
                    .with_context(|| format!("`{kind}` is neither an array nor a pointer"))?,
            };
        }
        if wants_number && !part.is_number() {
            bail!("`{}` is not one number\nhelp: name a member or an element", part.type_name());
        }
        Ok(part.place().map_or(Bank::AnyRam, |place| place.bank))
    }

    pub(super) fn object(
        &self,
        frame: StackFrame,
        scope: &(impl Scope + ?Sized),
    ) -> Result<CValue, Fault> {
        let root = self.symbols.c_variables().find(&self.name, frame, scope);
        let elsewhere = Fault::C("names a variable that is not in scope here");
        self.steps.iter().try_fold(root.ok_or(elsewhere)?, |whole, step| {
            let index = match step {
                Step::Member(name) => return whole.member(name, scope).ok_or(elsewhere),
                Step::Index(index) => index.value(scope)?,
                Step::Dereference => 0,
            };
            let count = whole.child_count() as i64;
            if whole.is_array() && count > 0 && !(0..count).contains(&index) {
                return Err(Fault::OutsideArray { index, count });
            }
            whole.element(index, scope).ok_or(elsewhere)
        })
    }

    pub(super) fn address(&self, scope: &(impl Scope + ?Sized)) -> Result<i64, Fault> {
        let place = self.object(StackFrame::innermost(scope), scope)?.place();
        Ok(place.ok_or(Fault::C("names a variable that is not in memory here"))?.address.into())
    }

    pub(super) fn number(&self, scope: &(impl Scope + ?Sized)) -> Result<i64, Fault> {
        let number = self.object(StackFrame::innermost(scope), scope)?.number(scope);
        number.ok_or(Fault::C("names a variable whose value is not available here"))
    }
}

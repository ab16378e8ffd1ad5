//! The records of a .cdb that declare things: modules, structs, functions and variables.

use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::CVariables;
use super::function::Function;
use super::types::{Member, Struct, Type};
use super::variable::{Block, Storage, Variable};
use crate::common::{Place, Register};
use crate::debug::symbols::build::Build;
use crate::debug::symbols::formats::{self, Format, sdcc, z88dk};
use crate::debug::symbols::source::{self, Source, SourceLine};
use crate::debug::symbols::table::{Found, Table};

/// `G$lives$0_0$0({1}SC:U),E,0,0`: its scope, name and block, its type, and then its address
/// space, whether it is on the stack and where, and perhaps `[c,b]`.
struct Declaration<'a> {
    /// All that comes before the type, by which the linker's record goes.
    key: &'a str,
    scope: &'a str,
    name: &'a str,
    block: Block,
    kind: Type,
    bytes: u16,
    placing: &'a str,
}

struct Reader<'a> {
    table: &'a Table,
    source: &'a dyn Fn() -> &'a Source,
    module: String,
    structs: Vec<Struct>,
    /// By module and tag.
    tags: FxHashMap<(String, String), usize>,
    links: FxHashMap<String, Place>,
    /// Where each line of C starts, in order of address.
    lines: Vec<(Place, Block)>,
    globals: Vec<Variable>,
    functions: Vec<Function>,
    /// Indices of `functions`, by the scope of their locals.
    scopes: FxHashMap<String, usize>,
}

impl CVariables {
    /// `source` is slow to read, so it is asked for only if there is a C function.
    pub(in crate::debug::symbols) fn read<'a>(
        build: &'a Build,
        source: &'a dyn Fn() -> &'a Source,
    ) -> Self {
        let mut reader = Reader {
            table: &build.table,
            source,
            module: String::new(),
            structs: Vec::new(),
            tags: FxHashMap::default(),
            links: FxHashMap::default(),
            lines: Vec::new(),
            globals: Vec::new(),
            functions: Vec::new(),
            scopes: FxHashMap::default(),
        };
        for file in build.files.iter().rev() {
            let text = &file.content.text;
            match file.content.format {
                Format::Cdb => {
                    reader.take_links(text);
                    formats::lines(text).for_each(|record| _ = reader.take(record));
                }
                // z88dk's compilers lay their frames out in ways of their own, so only statics are taken.
                Format::Z88dk => {
                    let entries = formats::lines(text).filter_map(z88dk::Entry::parse);
                    let records = entries.filter_map(|entry| z88dk::cdb_record(entry.name));
                    let declared = records.filter(|record| record.starts_with(['S', 'T']));
                    declared.for_each(|record| _ = reader.take(&record));
                }
                _ => {}
            }
        }
        let Reader { structs, mut globals, functions, .. } = reader;
        let mut seen = FxHashSet::default();
        // Each module that declares a global repeats it.
        globals
            .retain(|it| !it.is_generated() && seen.insert((it.name.clone(), it.module.clone())));
        Self { structs: structs.into(), globals, functions }
    }
}

/// From `level_sublevel` and `block`.
fn block<'a>(mut fields: impl Iterator<Item = &'a str>) -> Option<Block> {
    let level = fields.next()?.split('_').next()?.parse().ok()?;
    Some(Block { level, number: fields.next()?.parse::<u16>().ok()?.into() })
}

impl Reader<'_> {
    fn take_links(&mut self, text: &str) {
        for link in sdcc::links(text).filter(|link| link.scope != "A") {
            let label = link.label();
            match link.scope {
                _ if label.is_in_missing_bank() => {}
                "C" => self
                    .lines
                    .extend(block(link.rest.split('$').skip(2)).map(|it| (label.place(), it))),
                _ => _ = self.links.insert(format!("{}${}", link.scope, link.rest), label.place()),
            }
        }
        self.lines.sort_by_key(|(place, _)| place.address);
    }

    /// None for a record that is not understood, or declares nothing that has a place.
    fn take(&mut self, record: &str) -> Option<()> {
        match record.split_once(':')? {
            ("M", module) => self.module = module.into(),
            ("T", rest) => self.take_struct(rest)?,
            ("F", rest) => self.take_function(rest)?,
            ("S", rest) => self.take_variable(rest)?,
            _ => {}
        }
        Some(())
    }

    fn struct_index(&mut self, tag: &str) -> usize {
        *self.tags.entry((self.module.clone(), tag.into())).or_insert_with(|| {
            self.structs.push(Struct { tag: tag.into(), ..Struct::default() });
            self.structs.len() - 1
        })
    }

    fn declaration<'a>(&mut self, text: &'a str) -> Option<Declaration<'a>> {
        let (key, rest) = text.split_once('(')?;
        let (kind, placing) = rest.split_once("),")?;
        let mut fields = key.split('$');
        let (scope, name, block) = (fields.next()?, fields.next()?, block(fields)?);
        let (kind, bytes) = Type::parse(kind, &mut |tag| self.struct_index(tag))?;
        Some(Declaration { key, scope, name, block, kind, bytes, placing })
    }

    /// `Fgame$enemy[({0}S:S$x$0_0$0({1}SC:U),Z,0,0)({1}S:S$y...)]`
    fn take_struct(&mut self, text: &str) -> Option<()> {
        let (tag, members) = text.split_once('$')?.1.split_once("[(")?;
        let mut whole = Struct { tag: tag.into(), ..Struct::default() };
        for member in members.split(")(") {
            let (offset, rest) = member.strip_prefix('{')?.split_once("}S:")?;
            let (offset, Declaration { name, kind, bytes, .. }): (u16, _) =
                (offset.parse().ok()?, self.declaration(rest)?);
            whole.bytes = whole.bytes.max(offset.checked_add(bytes)?);
            whole.members.push(Member { name: name.into(), offset, kind });
        }
        let index = self.struct_index(tag);
        self.structs[index] = whole;
        Some(())
    }

    fn take_function(&mut self, text: &str) -> Option<()> {
        let Declaration { scope, name, .. } = self.declaration(text)?;
        let entry = *self.links.get(&format!("{scope}${name}$0$0"))?;
        let source = (self.source)();
        let &source::Function { length, line: ref heading, .. } = source.function_at(entry)?;
        let from = self.lines.partition_point(|(place, _)| place.address < entry.address);
        let own =
            self.lines[from..].iter().take_while(|(it, _)| it.address - entry.address < length);
        let lines =
            own.filter(|(it, _)| it.bank == entry.bank).map(|&(it, block)| (it.address, block));
        let mut stretches = vec![(entry.address, heading.number)];
        for place in lines.clone().map(|(address, _)| Place { address, ..entry }) {
            // What is inlined from elsewhere belongs to the line that calls it.
            let is_own =
                |line: &&SourceLine| line.file == heading.file && line.number >= heading.number;
            let stretch =
                source.line_at(place).filter(is_own).map(|line| (place.address, line.number));
            stretches.extend(stretch.filter(|it| stretches.last() != Some(it)));
        }
        let (module, blocks) = (self.module.clone(), lines.collect());
        self.scopes.insert(format!("L{module}.{name}"), self.functions.len());
        self.functions.push(Function {
            entry,
            length,
            module,
            locals: Vec::new(),
            blocks,
            file: heading.file.clone(),
            stretches,
            body: OnceLock::new(),
        });
        Some(())
    }

    fn take_variable(&mut self, text: &str) -> Option<()> {
        let Declaration { key, scope, name, block, kind, placing, .. } = self.declaration(text)?;
        let mut fields = placing.splitn(4, ',');
        let storage = match std::array::from_fn(|_| fields.next().unwrap_or_default()) {
            // A port.
            ["I", _, _, _] => return None,
            _ if matches!(kind, Type::Function) => return None,
            [_, "1", offset, _] => Storage::Stack(offset.parse().ok()?),
            ["R", _, _, names] => {
                let names = names.trim_matches(['[', ']']).split(',');
                Storage::Registers(
                    names.map(Register::from_name).collect::<Option<_>>().unwrap_or_default(),
                )
            }
            _ => Storage::Fixed(self.links.get(key).copied().or_else(|| self.linked(scope, name))?),
        };
        let module = scope.strip_prefix('F').map(str::to_owned);
        let variable =
            Variable { name: name.into(), kind, storage, module, block, lifetime: OnceLock::new() };
        match scope.starts_with('L') {
            true => self.functions[*self.scopes.get(scope)?].locals.push(variable),
            false => self.globals.push(variable),
        }
        Some(())
    }

    /// The place of a variable that is defined in assembly, or whose map is z88dk's.
    fn linked(&self, scope: &str, name: &str) -> Option<Place> {
        match self.table.find(&format!("_{name}")) {
            Found::One(symbol) if !scope.starts_with('L') => Some(symbol.place()),
            _ => None,
        }
    }
}

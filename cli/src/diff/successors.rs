//! Which tool of the new version answers the calls that each tool of the old one got.

use std::collections::{HashMap, HashSet};

use toolcat_codegen::internal::model::{Catalog, Tool};

use super::change::{Log, Pair};

pub struct Successors<'a> {
    catalogs: Pair<&'a Catalog>,
    /// The position of the new tool that each name or alias leads to.
    new_positions: HashMap<&'a str, usize>,
}

impl<'a> Successors<'a> {
    pub fn new(catalogs: Pair<&'a Catalog>) -> Self {
        let names = |(at, tool): (usize, &'a Tool)| {
            catalogs.new.aliases_of(tool).chain([&tool.name]).map(move |name| (name.as_str(), at))
        };
        Self { catalogs, new_positions: catalogs.new.tools.iter().enumerate().flat_map(names).collect() }
    }

    /// The position of each old tool with that of its successor, and then those of the tools that are new.
    pub fn pairs(&self) -> Vec<Pair<Option<usize>>> {
        let old = self.catalogs.old.tools.iter().enumerate();
        let mut pairs =
            Vec::from_iter(old.map(|(at, tool)| Pair { old: Some(at), new: self.of(&tool.name) }));
        let kept = HashSet::<_>::from_iter(pairs.iter().filter_map(|pair| pair.new));
        let added = (0..self.catalogs.new.tools.len()).filter(|at| !kept.contains(at));
        pairs.extend(added.map(|at| Pair { old: None, new: Some(at) }));
        pairs
    }

    /// Each tool that both versions serve.
    pub fn served(&self) -> impl Iterator<Item = Pair<&'a Tool>> {
        let Pair { old, new } = self.catalogs;
        let pairs =
            old.tools.iter().filter_map(|old| Some(Pair { old, new: &new.tools[self.of(&old.name)?] }));
        pairs.filter(|tool| !tool.old.planned && !tool.new.planned)
    }

    fn of(&self, name: &str) -> Option<usize> {
        self.new_positions.get(name).copied()
    }

    pub fn compare_aliases(&self, log: &mut Log<'_>, tool: Pair<&Tool>) {
        let Pair { old, new } = self.catalogs;
        for alias in old.aliases_of(tool.old).filter(|alias| self.of(alias) != self.of(&tool.old.name)) {
            log.breaking("alias-removed").with_code("name", alias);
        }
        let is_new = |alias: &&String| {
            old.tool_position(alias).is_none() && old.aliases_of(tool.old).all(|it| it != *alias)
        };
        for alias in new.aliases_of(tool.new).filter(is_new) {
            log.safe("alias-added").with_code("name", alias);
        }
    }

    /// The new version's counts that hold tools which did not all share one before. `counts` gives those of a tool.
    pub fn widened(&self, counts: impl Fn(&Tool) -> Vec<usize>) -> HashSet<usize> {
        let (mut common, mut widened) = (HashMap::new(), HashSet::new());
        for tool in self.served() {
            let before = counts(tool.old);
            for count in counts(tool.new) {
                let is_first = !common.contains_key(&count);
                let common: &mut Vec<usize> = common.entry(count).or_insert_with(|| before.clone());
                common.retain(|old| before.contains(old));
                widened.extend((!is_first && common.is_empty()).then_some(count));
            }
        }
        widened
    }
}

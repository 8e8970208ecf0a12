//! Collects findings, but for those that an exception allows.

use std::collections::HashSet;

use toolcat_codegen::internal::model::{Catalog, Exception, Tool};
use toolcat_codegen::internal::report::{Diagnostic, Diagnostics};
use toolcat_codegen::internal::source::Span;

use super::rules::{RULES, Rule, UNUSED_EXCEPTION};

pub struct Linter<'a> {
    pub catalog: &'a Catalog,
    /// The ids and names in exceptions that have allowed a finding.
    used: HashSet<Span>,
    /// A type that many tools share is reported once.
    reported: HashSet<(&'static str, Span, String)>,
    found: Diagnostics,
}

/// What a finding is about, which is what an exception can name.
#[derive(Clone, Copy)]
pub struct About<'a> {
    pub tool: Option<&'a Tool>,
    /// A field, a type, an error, a quota, an endpoint or a language.
    pub name: Option<&'a str>,
}

impl<'a> About<'a> {
    pub fn tool(tool: &'a Tool) -> Self {
        Self { tool: Some(tool), name: None }
    }

    pub fn field(tool: &'a Tool, name: &'a str) -> Self {
        Self { tool: Some(tool), name: Some(name) }
    }

    pub fn name(name: &'a str) -> Self {
        Self { tool: None, name: Some(name) }
    }
}

impl<'a> Linter<'a> {
    pub fn new(catalog: &'a Catalog) -> Self {
        let (used, reported, found) = Default::default();
        Self { catalog, used, reported, found }
    }

    /// Whether an exception allows such a finding. If so, that exception counts as used.
    pub fn allows(&mut self, rule: Rule, about: About<'_>) -> bool {
        let names = [about.name, about.tool.map(|tool| tool.name.as_str())];
        let own = about.tool.map_or(&[][..], |tool| &tool.lint_exceptions);
        let mut allowed = false;
        for exception in own.iter().chain(&self.catalog.lint.exceptions).filter(|one| one.rule == rule.id) {
            let matching = exception.names.iter().filter(|(name, _)| names.contains(&Some(name)));
            for span in
                matching.map(|(_, span)| *span).chain(exception.names.is_empty().then_some(exception.span))
            {
                self.used.insert(span);
                allowed = true;
            }
        }
        allowed
    }

    /// Adds a finding, unless an exception allows it.
    pub fn report(
        &mut self,
        rule: Rule,
        about: About<'_>,
        span: Span,
        message: String,
        help: impl Into<String>,
    ) {
        if !self.allows(rule, about) {
            self.add(rule, span, message, help);
        }
    }

    /// Adds a finding that no exception allows.
    pub fn add(&mut self, rule: Rule, span: Span, message: String, help: impl Into<String>) {
        if self.reported.insert((rule.id, span, message.clone())) {
            self.found.push(Diagnostic::warning(rule.id, span, message)).help(help);
        }
    }

    /// The findings, with those about the exceptions themselves.
    pub fn finish(mut self) -> Diagnostics {
        let catalog = self.catalog;
        let of_tools = catalog
            .tools
            .iter()
            .flat_map(|tool| tool.lint_exceptions.iter().map(move |one| (Some(tool), one)));
        for (tool, exception) in catalog.lint.exceptions.iter().map(|one| (None, one)).chain(of_tools) {
            self.check_exception(tool, exception);
        }
        self.found
    }

    fn check_exception(&mut self, tool: Option<&Tool>, Exception { rule, span, names }: &Exception) {
        let ids = RULES.iter().map(|rule| rule.id);
        if !ids.clone().any(|id| id == rule) {
            let error = self.found.error("unknown-rule", *span, format!("there is no rule `{rule}`"));
            error.suggest(rule, ids, "`toolcat lint --rules` lists them");
            return;
        }
        let named = names.iter().map(|(name, span)| (*span, format!(" about `{name}`")));
        for (span, about) in named.chain(names.is_empty().then(|| (*span, String::new()))) {
            if rule != UNUSED_EXCEPTION.id && !self.used.contains(&span) {
                let message = format!("`{rule}` finds nothing{about} here");
                let help = "remove the exception, or move it to the file that has the finding";
                self.report(UNUSED_EXCEPTION, About { tool, name: Some(rule) }, span, message, help);
            }
        }
    }
}

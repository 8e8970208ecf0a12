//! The part of RFC 6570 that can be matched without ambiguity: `{name}`, `{+name}`, and `{?a,b}` at the end.

/// A resource's URI, which may have variables.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UriTemplate {
    start: String,
    variables: Vec<Variable>,
    query: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Variable {
    name: String,
    /// Whether its value may hold a `/`.
    is_path: bool,
    /// The text up to the next variable.
    then: String,
}

impl UriTemplate {
    /// Reads a template, or says what is wrong with it.
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let mut parts = text.split('{');
        let start = parts.next().unwrap_or_default();
        let is_scheme = |scheme: &str| {
            scheme.starts_with(|c: char| c.is_ascii_alphabetic())
                && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
        };
        if !start.split_once(':').is_some_and(|(scheme, _)| is_scheme(scheme)) {
            return Err("it does not start with a scheme");
        }
        if text.contains(|c: char| c.is_whitespace() || c.is_control() || "\"<>\\^`|".contains(c)) {
            return Err("it has a space or another character that must be percent-encoded");
        }
        if text.matches('{').count() != text.matches('}').count() {
            return Err("its braces do not match");
        }
        let mut template = Self { start: start.into(), variables: Vec::new(), query: Vec::new() };
        for part in parts {
            let (inside, then) = part.split_once('}').ok_or("its braces do not match")?;
            if !template.query.is_empty() || (inside.starts_with('?') && !then.is_empty()) {
                return Err("something follows its query");
            }
            if let Some(names) = inside.strip_prefix('?') {
                template.query = names.split(',').map(Into::into).collect();
            } else if template.variables.last().is_some_and(|last| last.then.is_empty()) {
                return Err("nothing stands between two of its variables");
            } else {
                let name = inside.strip_prefix('+').unwrap_or(inside).into();
                template.variables.push(Variable {
                    name,
                    is_path: inside.starts_with('+'),
                    then: then.into(),
                });
            }
        }
        let names = Vec::from_iter(template.names());
        let is_name =
            |name: &&str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        if !names.iter().all(is_name) {
            return Err("a variable is not `{name}`, `{+name}` or `{?name,other}`");
        }
        if (1..names.len()).any(|at| names[..at].contains(&names[at])) {
            return Err("it has a variable twice");
        }
        Ok(template)
    }

    /// The names of the variables that every matching URI has: all but those of its query.
    pub fn required_names(&self) -> impl Iterator<Item = &str> {
        self.variables.iter().map(|variable| &*variable.name)
    }

    /// The names of its variables.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.variables.iter().map(|variable| &*variable.name).chain(self.query.iter().map(String::as_str))
    }

    /// How particular it is. Of two templates that match a URI, the higher one is meant.
    pub fn rank(&self) -> (usize, bool) {
        let fixed = self.start.len() + self.variables.iter().map(|it| it.then.len()).sum::<usize>();
        (fixed, self.variables.iter().all(|it| !it.is_path))
    }

    /// The values that a URI gives its variables, still percent-encoded.
    pub fn values<'u>(&self, uri: &'u str) -> Option<Vec<(&str, &'u str)>> {
        let (path, query) = uri.split_once('?').filter(|_| !self.query.is_empty()).unwrap_or((uri, ""));
        let (mut rest, mut values) = (path.strip_prefix(&self.start)?, Vec::new());
        for (at, Variable { name, is_path, then }) in self.variables.iter().enumerate() {
            let value;
            (value, rest) = if at + 1 == self.variables.len() {
                (rest.strip_suffix(then)?, "")
            } else {
                rest.split_once(then)?
            };
            if value.is_empty() || value.contains(['?', '#']) || (!is_path && value.contains('/')) {
                return None;
            }
            values.push((&**name, value));
        }
        for pair in query.split('&').filter(|pair| !pair.is_empty()) {
            let (name, value) = pair.split_once('=')?;
            values.push((self.query.iter().find(|known| *known == name)?, value));
        }
        rest.is_empty().then_some(values)
    }

    /// The URI with these values, which are encoded already.
    pub fn expand(&self, value: impl Fn(&str) -> Option<String>) -> String {
        let path = self.variables.iter().map(|it| value(&it.name).unwrap_or_default() + &it.then);
        let query =
            Vec::from_iter(self.query.iter().filter_map(|name| Some(format!("{name}={}", value(name)?))));
        let mark = if query.is_empty() { "" } else { "?" };
        [&self.start, &String::from_iter(path), mark, &query.join("&")].concat()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_uri_gives_its_values_or_does_not_match() {
        let template = UriTemplate::parse("git://{repo}/at/{+path}.md{?ref,raw}").unwrap();
        assert_eq!(template.values("git://a%20b/at/x/y.md").unwrap(), [("repo", "a%20b"), ("path", "x/y")]);
        assert_eq!(
            template.values("git://a/at/x.md?raw=&ref=v1").unwrap()[2..],
            [("raw", ""), ("ref", "v1")]
        );
        for other in ["git://a/b/at/x.md", "git:///at/x.md", "git://a/at/x.txt", "git://a/at/x.md?other=1"] {
            assert_eq!(template.values(other), None, "{other}");
        }
        assert_eq!(template.expand(|name| (name != "raw").then(|| "v".into())), "git://v/at/v.md?ref=v");
    }

    #[test]
    fn an_ambiguous_or_broken_template_is_refused() {
        let all = [
            "terms",
            "{s}://a",
            "a://{x}{y}",
            "a://{x",
            "a://}{x",
            "a://{x*}",
            "a://{?x}/b",
            "a://{x}/{x}",
            "a:b c",
        ];
        all.into_iter().for_each(|text| assert!(UriTemplate::parse(text).is_err(), "{text}"));
    }
}

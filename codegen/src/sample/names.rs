//! Likely values for a field, by its name and its description.

use heck::ToSnakeCase;

/// The last word of a name, or its last two, and a value for it.
const STRINGS: [(&str, &str); 22] = [
    ("email mail", "name@example.com"),
    ("url uri link href website endpoint location", "https://example.com"),
    ("at timestamp datetime since until", "2030-01-15T09:30:00Z"),
    ("date day", "2030-01-15"),
    ("owner org organization", "example-org"),
    ("user username user_name login author assignee", "example-user"),
    ("repo repository", "example-repo"),
    ("branch ref base", "main"),
    ("sha hash checksum", "9fceb02d0ae598e95dc970b74767f19372d61af8"),
    ("path file filename file_name", "reports/january.txt"),
    ("title subject summary", "Monthly report"),
    ("description body content text message comment note", "The report for January is ready."),
    ("query q search keyword term", "monthly report"),
    ("question prompt", "What changed in January?"),
    ("language lang locale", "en"),
    ("country", "ES"),
    ("city", "Sofia"),
    ("currency", "EUR"),
    ("timezone time_zone", "Europe/Kyiv"),
    ("version", "1.2.0"),
    ("status state", "ok"),
    ("id uuid", "a1b2c3"),
];

/// The words of a field that is true when all went well.
const GOOD: &str = "acknowledged active allowed applied available complete completed created done enabled exists found \
                    healthy ok ready result succeeded success successful updated valid verified";

/// The optional arguments that most calls have.
const USUAL: &str = "query q search text title name limit";

/// The optional fields that a success does not have.
const OF_FAILURES: &str = "error errors error_message error_code";

fn is_among(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known == word)
}

fn last_word(name: &str) -> &str {
    name.rsplit('_').next().unwrap_or(name)
}

pub fn string(name: &str, description: Option<&str>) -> String {
    if let Some(example) = description.and_then(quoted_example) {
        return example.to_owned();
    }
    let name = name.to_snake_case();
    let singular = if name.ends_with("us") { &name } else { name.trim_end_matches('s') };
    let known = |word: &str| STRINGS.iter().find(|(names, _)| is_among(names, word)).map(|(_, value)| *value);
    match known(singular).or_else(|| known(last_word(singular))) {
        Some(value) => value.to_owned(),
        None if name.len() < 2 => "text".to_owned(),
        None if singular == "name" => "example".to_owned(),
        None if name == "key" => name,
        None => ["my_", name.strip_suffix("_name").unwrap_or(&name)].concat(),
    }
}

/// The value in a description such as "The branch, e.g. 'main'".
fn quoted_example(description: &str) -> Option<&str> {
    let (_, rest) = ["e.g.", "for example", "such as", "Example:"]
        .iter()
        .find_map(|lead| description.split_once(lead))?;
    let rest = rest.trim_start_matches([',', ':', ' ']);
    let quote = rest.chars().next().filter(|first| "\"'`".contains(*first))?;
    Some(rest[1..].split_once(quote)?.0).filter(|example| (1..=60).contains(&example.len()))
}

/// Whether a flag is true in a success of this tool: `ok`, or `deleted` after `delete_file`.
pub fn is_set(name: &str, tool: &str) -> bool {
    let name = name.to_snake_case();
    let word = last_word(&name);
    is_among(GOOD, word) || word.strip_suffix("ed").is_some_and(|verb| verb.len() > 2 && tool.contains(verb))
}

/// Whether a call of this tool most likely has an optional argument, as one of `query_points` has `query`.
pub fn is_usual(argument: &str, tool: &str) -> bool {
    is_among(USUAL, argument) || tool.to_snake_case().split('_').any(|word| word == argument)
}

pub fn tells_of_failure(name: &str) -> bool {
    is_among(OF_FAILURES, name)
}

//! gettext's plural rules: C expressions in `n`.

use toolcat_spec::locale::PLURAL_TABLE_LEN;

/// Binary operators, from the loosest to the tightest. Longer spellings come first.
const OPERATORS: [&[&str]; 6] =
    [&["||"], &["&&"], &["==", "!="], &["<=", ">=", "<", ">"], &["+", "-"], &["*", "/", "%"]];

/// Real rules are shorter, and the bound keeps the recursion shallow.
const MAX_RULE_BYTES: usize = 500;

/// The form that a rule gives each number, as `Locale::plural_forms` holds it. `None` if the rule
/// is malformed.
pub fn plural_table(rule: &str) -> Option<String> {
    let rule: String = rule.split_whitespace().collect();
    if rule.len() > MAX_RULE_BYTES {
        return None;
    }
    let mut rest = rule.as_str();
    let forms = conditional(&mut rest)?;
    let digit = |form: u64| char::from_digit(u32::try_from(form).ok()?, 10);
    rest.is_empty().then(|| forms.into_iter().map(digit).collect())?
}

/// The value of an expression for each number of the table.
type Values = Vec<u64>;

fn eat(rest: &mut &str, token: &str) -> bool {
    rest.strip_prefix(token).map(|after| *rest = after).is_some()
}

fn conditional(rest: &mut &str) -> Option<Values> {
    let tests = binary(rest, 0)?;
    if !eat(rest, "?") {
        return Some(tests);
    }
    let then = conditional(rest)?;
    let otherwise = eat(rest, ":").then(|| conditional(rest))??;
    Some((0..tests.len()).map(|n| if tests[n] != 0 { then[n] } else { otherwise[n] }).collect())
}

fn binary(rest: &mut &str, level: usize) -> Option<Values> {
    let Some(operators) = OPERATORS.get(level) else { return operand(rest) };
    let mut left = binary(rest, level + 1)?;
    while let Some(operator) = operators.iter().find(|operator| eat(rest, operator)) {
        let apply: fn(u64, u64) -> Option<u64> = match *operator {
            "||" => |a, b| Some((a != 0 || b != 0).into()),
            "&&" => |a, b| Some((a != 0 && b != 0).into()),
            "==" => |a, b| Some((a == b).into()),
            "!=" => |a, b| Some((a != b).into()),
            "<=" => |a, b| Some((a <= b).into()),
            ">=" => |a, b| Some((a >= b).into()),
            "<" => |a, b| Some((a < b).into()),
            ">" => |a, b| Some((a > b).into()),
            "+" => u64::checked_add,
            "-" => |a, b| Some(a.wrapping_sub(b)),
            "*" => u64::checked_mul,
            "/" => u64::checked_div,
            _ => u64::checked_rem,
        };
        left = left
            .into_iter()
            .zip(binary(rest, level + 1)?)
            .map(|(a, b)| apply(a, b))
            .collect::<Option<_>>()?;
    }
    Some(left)
}

fn operand(rest: &mut &str) -> Option<Values> {
    if eat(rest, "n") {
        return Some((0..PLURAL_TABLE_LEN).collect());
    }
    if eat(rest, "!") {
        return Some(operand(rest)?.into_iter().map(|value| (value == 0).into()).collect());
    }
    if eat(rest, "(") {
        return conditional(rest).filter(|_| eat(rest, ")"));
    }
    let (digits, after) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
    *rest = after;
    Some(vec![digits.parse().ok()?; PLURAL_TABLE_LEN as usize])
}

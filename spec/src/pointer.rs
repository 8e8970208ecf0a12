//! The steps of a JSON Pointer (RFC 6901).

use std::borrow::Cow;

/// A key as one step of a pointer.
pub fn escape(key: &str) -> Cow<'_, str> {
    if key.contains('~') || key.contains('/') {
        key.replace('~', "~0").replace('/', "~1").into()
    } else {
        key.into()
    }
}

/// The key that one step of a pointer stands for.
pub fn unescape(step: &str) -> String {
    step.replace("~1", "/").replace("~0", "~")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_comes_back_from_its_step() {
        for (key, step) in [("title", "title"), ("a/b", "a~1b"), ("~1", "~01"), ("/~", "~1~0"), ("", "")] {
            assert_eq!((&*escape(key), &*unescape(step)), (step, key));
        }
    }
}

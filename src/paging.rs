//! Cuts a page out of a list. toolcat has already held its number and size to the manifest's bounds.

/// The items of a page, which counts from 1, and whether more follow.
pub fn page_of<T>(items: impl Iterator<Item = T>, page: u64, size: u64) -> (Vec<T>, bool) {
    let count = |number: u64| usize::try_from(number).unwrap_or(usize::MAX);
    let mut rest = items.skip(count((page - 1) * size));
    (rest.by_ref().take(count(size)).collect(), rest.next().is_some())
}

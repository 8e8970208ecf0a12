//! Many files as one run of bytes, so that a program can embed a site with one `include_bytes!`.
//!
//! Each file is its path and then its contents. Each of those follows its length, as 4 bytes, little-endian.

/// Packs paths and contents.
pub fn pack<'a>(files: impl Iterator<Item = (&'a str, &'a [u8])>) -> Vec<u8> {
    let mut packed = Vec::new();
    for part in files.flat_map(|(path, bytes)| [path.as_bytes(), bytes]) {
        packed.extend_from_slice(&(part.len() as u32).to_le_bytes());
        packed.extend_from_slice(part);
    }
    packed
}

/// The paths and contents that were packed.
pub fn unpack(mut packed: &[u8]) -> impl Iterator<Item = (&str, &[u8])> {
    let mut next = move || {
        let length = u32::from_le_bytes(packed.split_off(..4)?.try_into().ok()?);
        packed.split_off(..length as usize)
    };
    std::iter::from_fn(move || Some((str::from_utf8(next()?).ok()?, next()?)))
}

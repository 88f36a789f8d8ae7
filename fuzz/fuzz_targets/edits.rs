/// `sample` as changed by `input`, so that even an empty corpus starts from valid data.
///
/// Each edit is a position (two bytes), how much to remove, how much to insert, and the bytes to insert.
pub fn edited(sample: &[u8], mut input: &[u8]) -> Vec<u8> {
    let mut bytes = sample.to_vec();
    while let [low, high, remove, insert, rest @ ..] = input {
        let at = usize::from(u16::from_le_bytes([*low, *high])) % (bytes.len() + 1);
        let end = if *remove == u8::MAX { bytes.len() } else { bytes.len().min(at + usize::from(remove % 32)) };
        let inserted;
        (inserted, input) = rest.split_at(rest.len().min(usize::from(insert % 32)));
        bytes.splice(at..end, inserted.iter().copied());
    }
    bytes
}

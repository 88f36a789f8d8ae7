/// `u64::MAX` in CBOR. Chance alone hardly ever writes a number that overflows a sum.
const LARGEST_NUMBER: [u8; 9] = [0x1b, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff];

/// `sample` as changed by `input`, so that even an empty corpus starts from valid data.
///
/// Each edit is a position (two bytes), how much to remove, how much to insert, and the bytes to insert. One in four
/// puts the largest number in the place of the number at that position.
pub fn edited(sample: &[u8], mut input: &[u8]) -> Vec<u8> {
    let mut bytes = sample.to_vec();
    while let [low, high, remove, insert, rest @ ..] = input {
        let at = usize::from(u16::from_le_bytes([*low, *high])) % (bytes.len() + 1);
        let (removed, inserted);
        if *insert >= 0xc0 {
            removed = match bytes.get(at) {
                Some(head @ 0x18..=0x1b) => 1 + (1 << (head - 0x18)),
                _ => 1,
            };
            (inserted, input) = (&LARGEST_NUMBER[..], rest);
        } else {
            removed = if *remove == u8::MAX { bytes.len() } else { usize::from(remove % 32) };
            (inserted, input) = rest.split_at(rest.len().min(usize::from(insert % 32)));
        }
        bytes.splice(at..bytes.len().min(at + removed), inserted.iter().copied());
    }
    bytes
}

//! Tells personal data from text that only has its shape.

/// `logo@2x.png` is a file, `git@host` an account, and `shop@2.0.0-rc.one` a release.
pub(super) fn is_address(address: &str) -> bool {
    let first_label = address.rsplit_once('@').and_then(|(_, domain)| domain.split_once('.'));
    let is_version = first_label.is_some_and(|(label, rest)| {
        label.trim_start_matches('v').parse::<u16>().is_ok() && rest.starts_with(|own: char| own.is_ascii_digit())
    });
    let is_file =
        [".png", ".jpg", ".jpeg", ".webp", ".gif", ".svg", ".php", ".js"].iter().any(|end| address.ends_with(end));
    !address.starts_with("git@") && !is_file && !is_version
}

/// By Luhn's check digit.
pub(super) fn is_card_number(number: &str) -> bool {
    let digits: Vec<_> = number.chars().filter_map(|digit| digit.to_digit(10)).collect();
    let passes = |digits: &[u32]| {
        let doubled = digits.iter().rev().enumerate().map(|(place, digit)| digit << (place % 2));
        doubled.map(|figure| figure / 10 + figure % 10).sum::<u32>() % 10 == 0
    };
    // An expiry date may follow it, and 14 digits that begin with 20 are a time.
    let is_time = digits.len() == 14 && digits[..2] == [2, 0];
    !is_time && (passes(&digits) || number.contains(' ') && digits.len() > 16 && passes(&digits[..16]))
}

pub(super) fn is_iban(number: &str) -> bool {
    let characters: Vec<_> = number.chars().filter_map(|character| character.to_digit(36)).collect();
    let rotated = characters[4..].iter().chain(&characters[..4]);
    characters.len() >= 15
        && rotated.fold(0, |rest, value| (rest * if *value < 10 { 10 } else { 100 } + value) % 97) == 1
}

pub(super) fn has_country_and_check_digits(text: &str) -> bool {
    text.as_bytes().array_windows().any(|four| matches!(four, [b'A'..=b'Z', b'A'..=b'Z', b'0'..=b'9', b'0'..=b'9']))
}

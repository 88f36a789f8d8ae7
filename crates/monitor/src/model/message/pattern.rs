//! One text for several messages, with an ellipsis where they differ.

use super::likeness::MAX_WORDS;

pub(crate) const VARIES: &str = "…";

/// Either may be a pattern itself. Words are compared by their position, as those of like messages can be.
pub fn common_pattern(first: &str, second: &str) -> String {
    let mut pattern = String::new();
    for (position, (own, other)) in pieces(first).into_iter().zip(pieces(second)).enumerate() {
        if own == other {
            pattern.extend([own.0, own.1]);
            continue;
        }
        pattern.extend(own.0.chars().zip(other.0.chars()).take_while(|(own, other)| own == other).map(|(own, _)| own));
        pattern += VARIES;
        // Likeness looks no further, so what follows need not line up.
        if position >= MAX_WORDS {
            break;
        }
    }
    pattern
}

/// Each word with what stands before it. The last piece is what follows the last word.
fn pieces(text: &str) -> Vec<(&str, &str)> {
    let runs = text.split(|own: char| !own.is_alphanumeric() && !"-_.…".contains(own));
    let (mut pieces, mut end) = (Vec::new(), 0);
    for word in runs.map(|run| run.trim_matches(['.', '-'])).filter(|word| !word.is_empty()) {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        pieces.push((&text[end..start], word));
        end = start + word.len();
    }
    pieces.push((&text[end..], ""));
    pieces
}

use queen_monitor_core::model::times::duration::{is_off, seconds};

const DAY: f64 = 86_400.0;

#[test]
fn a_duration_is_read_as_people_type_it() {
    for (spellings, meant) in [
        (&["300", "300.0", "5m", "5 min", "5 Minutes", " '5 minutes' ", "“5\u{a0}min”", "every 5 minutes"][..], 300.0),
        (&["1h30m", "1H30M", "1h 30m", "1.5h", "1 hour and 30 minutes", "1 hr, 30 mins", "5,400 s"], 5400.0),
        (&["500ms", "0.5 s", ".5s"], 0.5),
        (&["daily", "every day", "a day", "1 d", "24h"], DAY),
        (&["2 weeks", "1w7d"], 14.0 * DAY),
        (&["1 month", "monthly"], 31.0 * DAY),
        (&["1y", "12 months"], 366.0 * DAY),
    ] {
        spellings.iter().for_each(|typed| assert_eq!(seconds(typed, Some(1)), Some(meant), "{typed}"));
    }
    assert_eq!([seconds("7", Some(86_400)), seconds("7m", Some(86_400))], [Some(7.0 * DAY), Some(420.0)]);
    assert_eq!(seconds("30", None), None);
}

#[test]
fn any_other_text_is_no_duration() {
    let texts = "|h|soon|-5|-5m|+5m|1h30|1:30|1,5h|0,500|1.2.3s|1e3|inf|nan|1h 2h|5m ago|6M|1.5 months|2 parsecs|\
                 1h and|101 years|99999999999999999999|٥m|off";
    texts.split('|').for_each(|typed| assert_eq!(seconds(typed, Some(1)), None, "{typed}"));
}

#[test]
fn only_a_word_for_it_or_zero_turns_a_limit_off() {
    ["0", "0.0", "0s", "Off", "'false'", "no", "none", "never"].iter().for_each(|typed| assert!(is_off(typed)));
    ["", "true", "-1", "of", "0.4"].iter().for_each(|typed| assert!(!is_off(typed), "{typed}"));
}

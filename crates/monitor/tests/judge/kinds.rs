use std::fs;

/// A mistyped key would read as 0, which turns the alert off.
#[test]
fn each_setting_that_a_kind_names_is_one_of_the_package() {
    let schema = fs::read_to_string("../../laravel-bridge/src/Settings/Schema.php").unwrap();
    let sources =
        fs::read_dir("src/judge/kinds").unwrap().map(|file| fs::read_to_string(file.unwrap().path()).unwrap());
    let (sources, named) = (sources.collect::<String>(), regex_lite::Regex::new(r#"[Ss]etting\("(.*?)"\)"#).unwrap());
    assert!(named.is_match(&sources));
    for found in named.captures_iter(&sources) {
        assert!(schema.contains(&format!("'alerts.{}' =>", &found[1])), "There is no setting alerts.{}.", &found[1]);
    }
}

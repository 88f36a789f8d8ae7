use super::Frame;

/// What a job is busy with, as far as its stack shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Activity {
    Computing,
    Database,
    Http,
    Asleep,
    /// For a file, a socket, a cache or another process.
    Waiting,
}

/// Each list holds the beginnings of native functions' names.
const DATABASE: [&str; 8] = ["PDO", "Pdo\\", "mysqli", "pg_", "sqlsrv_", "oci_", "SQLite3", "MongoDB\\Driver\\"];
const HTTP: [&str; 4] = ["curl_exec", "curl_multi_", "SoapClient::", "get_headers"];
const ASLEEP: [&str; 4] = ["sleep", "usleep", "time_nanosleep", "time_sleep_until"];
const WAITING: &str = "fopen fread fget fwrite fput fflush fsync flock fsockopen pfsockopen file_get_contents \
    file_put_contents readfile copy stream_ socket_ exec shell_exec system passthru popen pclose proc_ pcntl_wait \
    gethostby dns_ ftp_ ssh2_ ldap_ mail Redis Relay\\ Memcache AMQP";
/// What these wait for, in any way, is an answer over HTTP.
const HTTP_CLIENTS: [&str; 2] = ["GuzzleHttp\\", "Symfony\\Component\\HttpClient\\"];

impl Activity {
    /// `stack` is innermost first.
    pub fn of(stack: &[Frame]) -> Self {
        let Some((call, callers)) = stack.split_first().filter(|(call, _)| call.file.is_empty()) else {
            return Self::Computing;
        };
        let begins = |frame: &Frame, names: &[&str]| names.iter().any(|name| frame.function.starts_with(name));
        let is_waiting = WAITING.split(' ').any(|name| call.function.starts_with(name));
        let mut libraries = callers.iter().take_while(|frame| !frame.is_own());
        match () {
            () if begins(call, &DATABASE) => Self::Database,
            () if begins(call, &HTTP) => Self::Http,
            () if !is_waiting && !begins(call, &ASLEEP) => Self::Computing,
            () if libraries.any(|frame| begins(frame, &HTTP_CLIENTS)) => Self::Http,
            () if is_waiting => Self::Waiting,
            () => Self::Asleep,
        }
    }
}

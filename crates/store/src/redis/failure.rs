use redis::{ErrorKind, RedisError};

use super::config::RedisConfig;
use crate::StoreError;
use crate::error::{TIMED_OUT, quote};

/// What went wrong with `server`, and what to do about it.
pub(super) fn explain(config: &RedisConfig, server: &str, error: &RedisError) -> StoreError {
    let cause = if error.is_timeout() { TIMED_OUT.to_owned() } else { quote(&error.to_string(), config.passwords()) };
    if let Some(refusal) = config.tls.as_ref().and_then(|tls| tls.refusal(server, &cause)) {
        return refusal;
    }
    match error.code() {
        _ if error.kind() == ErrorKind::MasterNameNotFoundBySentinel => StoreError::refused(
            format!("{server} watches no service of that name."),
            "Correct the service in the connection that QUEEN_MONITOR_REDIS_CONNECTION names.",
        ),
        _ if ["undeclared key", "KEYS array"].iter().any(|words| cause.contains(words)) => StoreError::refused(
            format!(
                "{server} lets a script use only the keys that it declares ({cause}), and the store's script \
                 finds its keys in an index."
            ),
            "Allow undeclared keys on that server, or use another store.",
        ),
        Some("CROSSSLOT") => StoreError::refused(
            format!("{server} would spread the store over several slots."),
            "Take the empty braces out of the Redis prefix.",
        ),
        Some("MOVED" | "ASK" | "TRYAGAIN" | "CLUSTERDOWN") => StoreError::unavailable(
            format!("{server} is in a cluster that is failing over, or moving the store's slot ({cause})."),
            "If this lasts, see what `redis-cli --cluster check` says.",
        ),
        Some("NOPERM") => StoreError::refused(
            format!("{server} does not let its user do that ({cause})."),
            "Allow the user to run scripts, with the commands and keys that the store needs.",
        ),
        // Before a login, Redis refuses a command of many arguments without reading it.
        code if code == Some("NOAUTH") || cause.contains("unauthenticated") => StoreError::refused(
            format!("{server} asks for credentials, and was given none."),
            "Set the password (REDIS_PASSWORD) of the connection that QUEEN_MONITOR_REDIS_CONNECTION names.",
        ),
        code if error.kind() == ErrorKind::AuthenticationFailed || code == Some("WRONGPASS") => StoreError::refused(
            format!("{server} refused the credentials ({cause})."),
            "Correct the password and user name (REDIS_PASSWORD, REDIS_USERNAME) of the connection that \
             QUEEN_MONITOR_REDIS_CONNECTION names.",
        ),
        code if code == Some("OOM") || cause.contains("OOM command") => StoreError::unavailable(
            format!("{server} is out of memory, and takes no writes (OOM)."),
            "Raise its maxmemory, or free some.",
        ),
        code if code == Some("READONLY") || cause.contains("READONLY") => StoreError::unavailable(
            format!("{server} is a replica, and takes no writes (READONLY)."),
            "Point the connection that QUEEN_MONITOR_REDIS_CONNECTION names at the primary.",
        ),
        None if error.is_io_error() => StoreError::unreachable(
            format!("{server} cannot be reached ({cause})."),
            "Check that it is running, and the address of the connection that QUEEN_MONITOR_REDIS_CONNECTION \
             names.",
        ),
        _ => StoreError::Unavailable(format!("{server} could not serve the request ({cause}).").into()),
    }
}

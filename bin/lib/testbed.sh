# shellcheck shell=bash disable=SC2034
# Where the test bed lives. Sourced by every script in bin/.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)

# Outside the checkout, so that a fresh clone reuses the slow builds.
TESTBED=${QUEEN_MONITOR_TESTBED:-${XDG_CACHE_HOME:-$HOME/.cache}/queen-monitor}

PHP_PREFIX=$TESTBED/php-8.5
DEBIAN_PHP_PREFIX=$TESTBED/php-8.4
LIBRARIES=$TESTBED/libraries
QUEEN_VERSION=1.3.0
QUEEN_PREFIX=$TESTBED/queen-$QUEEN_VERSION
MAGO_VERSION=1.29.0
MAGO_PREFIX=$TESTBED/mago-$MAGO_VERSION
BROWSER_PREFIX=$TESTBED/browser
NGINX_PREFIX=$TESTBED/nginx
ZIG_PREFIX=$TESTBED/zig
ARM_RUST_PREFIX=$TESTBED/rust-arm64
THREAD_SAFE_PHP_PREFIX=$TESTBED/php-8.4-zts

say() { printf '%s\n' "$*" >&2; }

die() {
    say "${0##*/}: $*"
    exit 1
}

project_version() { sed -n '/^\[workspace.package\]/,/^\[/s/^version = "\(.*\)"/\1/p' "$ROOT/Cargo.toml"; }

# bin/test sets TEST_ONE_BUILD, because each further build of the extension would cost it minutes.
refuse_under_bin_test() {
    [ -z "${TEST_ONE_BUILD:-}" ] || die "bin/test does not build $1. Mark the test that needs it #[Group('release')]."
}

# Points the build at one of the test bed's PHPs, installing it first.
use_php() {
    local prefix=$TESTBED/php-$1
    case $1 in
        8.5) "$ROOT/bin/setup" app ;;
        8.4) "$ROOT/bin/setup" app clients ;;
        8.4-zts) "$ROOT/bin/setup" app threads ;;
        *) "$ROOT/bin/setup" app packaging ;;
    esac
    export PHP=$prefix/bin/php PHP_CONFIG=$prefix/bin/php-config
    [ -d "$prefix" ] || PHP=/usr/bin/php$1 PHP_CONFIG=/usr/bin/php-config$1
}

free_port() {
    # shellcheck disable=SC2016
    "$PHP_PREFIX/bin/php" -r 'echo parse_url("tcp://".stream_socket_get_name(stream_socket_server("tcp://127.0.0.1:0"), false), PHP_URL_PORT);'
}

# Exports what bin/services prints, starting the servers unless the caller has.
use_services() {
    local lines line
    [ -z "${QUEEN_URL:-}" ] || [ -z "${REDIS_PORT:-}" ] || return 0
    lines=$("$ROOT/bin/services" start)
    while read -r line; do export "${line?}"; done <<<"$lines"
}

# The same, with servers of the calling script's own that end when it does.
use_private_services() {
    QUEEN_MONITOR_SERVICES=$(mktemp -d)
    export QUEEN_MONITOR_SERVICES
    chmod 755 "$QUEEN_MONITOR_SERVICES"
    trap '"$ROOT/bin/services" stop; rm -rf "$QUEEN_MONITOR_SERVICES"' EXIT
    unset QUEEN_URL REDIS_PORT
    use_services
}

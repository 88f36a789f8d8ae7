# shellcheck shell=bash
# Runs folders of tests side by side, since most end-to-end tests mostly wait.

# The slowest first, so that the lanes end at about the same time.
phpunit_folders() {
    printf '%s\n' tests/e2e/{Dashboard,Acting,Fleet,Counting,Alerts} tests/e2e/*/*Test.php tests/phpt |
        sed 's|/[^/]*Test.php$||' | awk '!seen[$0]++'
}

# The folder `crates` stands for the Rust tests.
test_folder() {
    if [ "$1" = crates ]; then
        cargo test --locked --quiet
    else
        bin/phpunit --do-not-record-test-run-history --do-not-fail-on-empty-test-suite --no-progress "$2" "$1"
    fi
}

# Takes each folder that no other lane has taken. It has servers of its own, which a test may load or fill.
run_lane() {
    local results=$1 option=$2 folder result started
    use_private_services
    for folder in "${@:3}"; do
        result=$results/${folder##*/}
        mkdir "$result" 2>/dev/null || continue
        started=$SECONDS
        if test_folder "$folder" "$option" >"$result/output" 2>&1 </dev/null; then
            touch "$result/passed"
            printf 'ok      %-26s %4d s  %s\n' "$folder" $((SECONDS - started)) "$(tail -n 1 "$result/output")"
        else
            printf 'FAILED  %-26s %4d s\n' "$folder" $((SECONDS - started))
        fi
    done
}

# Takes an option for PHPUnit, then folders. One counts as failed unless a lane saw it pass, so a lane that dies hides
# nothing.
test_in_lanes() (
    local lanes=${TEST_LANES:-4} lane folder failed=()
    [[ $lanes =~ ^[1-9][0-9]*$ ]] || die "TEST_LANES is \"$lanes\", but must be a number such as 1 or 4."
    results=$(mktemp -d)
    trap 'rm -rf "$results"' EXIT
    # Background jobs ignore Ctrl-C unless they have process groups of their own, which must then be told of it.
    set -m
    trap 'for lane in $(jobs -p); do kill -- "-$lane"; done; wait; exit 130' INT TERM
    for ((lane = 0; lane < lanes; lane++)); do
        run_lane "$results" "$@" </dev/null &
    done
    set +m
    wait

    for folder in "${@:2}"; do
        [ ! -e "$results/${folder##*/}/passed" ] || continue
        failed+=("$folder")
        printf '\n== %s\n' "$folder"
        cat "$results/${folder##*/}/output" 2>/dev/null || echo "No lane ran it."
    done
    ((${#failed[@]} == 0)) || die "tests failed in ${failed[*]}."
)

# shellcheck shell=bash
# Runs the PHPUnit folders side by side, since most end-to-end tests mostly wait.

# The largest first, so that the lanes end at about the same time.
test_folders() {
    local folder tests
    for folder in tests/e2e/*/; do
        tests=("$folder"*Test.php)
        [ ! -e "${tests[0]}" ] || echo "$(cat "${tests[@]}" | grep -c 'function test') ${folder%/}"
    done | sort -rn | cut -d' ' -f2
    echo tests/phpt
}

# Takes each folder that no other lane has taken. It has servers of its own, which a test may load or fill.
run_lane() {
    local results=$1 folder result started
    shift
    use_private_services
    for folder in $(test_folders); do
        result=$results/${folder##*/}
        mkdir "$result" 2>/dev/null || continue
        started=$SECONDS
        if bin/phpunit --do-not-record-test-run-history --do-not-fail-on-empty-test-suite --no-progress "$@" "$folder" \
            >"$result/output" 2>&1 </dev/null; then
            touch "$result/passed"
            printf 'ok      %-26s %4d s  %s\n' "$folder" $((SECONDS - started)) "$(tail -n 1 "$result/output")"
        else
            printf 'FAILED  %-26s %4d s\n' "$folder" $((SECONDS - started))
        fi
    done
}

# Arguments go to PHPUnit. A folder counts as failed unless a lane saw it pass, so a lane that dies hides nothing.
phpunit_in_lanes() (
    local lanes=${TEST_LANES:-3} lane folder failed=()
    [[ $lanes =~ ^[1-9][0-9]*$ ]] || die "TEST_LANES is \"$lanes\", but must be a number such as 1 or 3."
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

    for folder in $(test_folders); do
        [ ! -e "$results/${folder##*/}/passed" ] || continue
        failed+=("$folder")
        printf '\n== %s\n' "$folder"
        cat "$results/${folder##*/}/output" 2>/dev/null || echo "No lane ran it."
    done
    ((${#failed[@]} == 0)) || die "tests failed in ${failed[*]}."
)

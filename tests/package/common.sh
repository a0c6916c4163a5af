# shellcheck shell=sh
# What the tests of the package share. They work in a folder that is removed at the end.
root=$(readlink -f "$(dirname "$0")/../..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# expect FILE PATTERN...
expect() {
    file=$1
    shift
    for pattern; do
        grep -qE -- "$pattern" "$file" || {
            cat "$file"
            echo "nothing above matches: $pattern"
            exit 1
        }
    done
}

# Builds tests/package/project in $work/project/build with these options, and runs its tests.
try_project() {
    cp -r "$root/tests/package/project" "$work"
    cp "$root/backends/example/softsign.c" "$root"/tests/library/* "$work/project"
    cmake -S "$work/project" -B "$work/project/build" "$@"
    cmake --build "$work/project/build" --parallel "$(nproc)"
    ctest --test-dir "$work/project/build" >"$work/tests" 2>&1 || true
    expect "$work/tests" 'my_backend/softsign\[m=2,n=9\] .*Passed' 'my_backend/odd; \[name .*Passed' \
        'my_backend/exp .*Skipped' 'faulty/exp .*Failed' 'unreadable/list-of-cases .*Failed' \
        ' library .*Passed' '2 tests failed out of 7'
}

# shellcheck shell=sh
# Builds gradgate and installs the peers, for the scripts that source this file from the project's
# root. GRADGATE_BENCH_VENV names a virtual environment that already has bench/requirements.txt.
venv=${GRADGATE_BENCH_VENV:-$PWD/build/bench-venv}

scripts/setup
if [ -z "${GRADGATE_BENCH_VENV:-}" ] && ! cmp -s bench/requirements.txt "$venv/requirements.txt"; then
    . scripts/packages.sh
    install_packages python3-venv
    python3 -m venv --clear "$venv"
    "$venv/bin/pip" install --quiet --disable-pip-version-check -r bench/requirements.txt
    cp bench/requirements.txt "$venv/requirements.txt"
fi

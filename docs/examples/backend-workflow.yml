# For a backend's repository, as .github/workflows/parity.yml. It expects that the project builds
# its plug-in as build/my_backend.so, and fetches gradgate with FetchContent.
name: Parity

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  GRADGATE: build/_deps/gradgate-build/gradgate

jobs:
  shard:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        part: [1, 2, 3]
    steps:
      - uses: actions/checkout@v4
      - name: Build
        run: |
          sudo apt-get update
          sudo apt-get install --yes libjansson-dev libopenblas-dev libprotobuf-c-dev \
            librandom123-dev libsleef-dev libyaml-dev protobuf-c-compiler zlib1g-dev
          cmake -B build -DCMAKE_BUILD_TYPE=Release
          cmake --build build --parallel "$(nproc)"
      # Status 1 is a failed case, which the merged report judges.
      - name: Run
        run: |
          "$GRADGATE" run -b build/my_backend.so --expect known-failures.yaml -j "$(nproc)" \
            --shard ${{ matrix.part }}/${{ strategy.job-total }} --out results || [ $? -eq 1 ]
      - name: Keep the program for the merge
        if: ${{ !cancelled() }}
        run: cp "$GRADGATE" results/
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.part }}
          path: results

  gate:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    steps:
      - name: Install the libraries that gradgate needs
        run: |
          sudo apt-get update
          sudo apt-get install --yes libjansson4 libprotobuf-c1 libsleef3 libyaml-0-2
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      - name: Fetch the last results of main
        if: github.event_name == 'pull_request'
        uses: actions/cache/restore@v4
        with:
          path: report/results.json
          key: parity-${{ github.event.pull_request.base.sha }}
          restore-keys: parity-
      - name: Merge and compare
        run: |
          install shards/shard-1/gradgate gradgate
          baseline=()
          if [ -f report/results.json ]; then
            mv report/results.json main.json
            baseline=(--baseline main.json)
          fi
          ./gradgate report shards "${baseline[@]}" --out report
      - name: Keep these results as the baseline
        if: github.event_name == 'push'
        uses: actions/cache/save@v4
        with:
          path: report/results.json
          key: parity-${{ github.sha }}
      - name: Show the summary
        if: ${{ !cancelled() }}
        run: cat report/summary.md >>"$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: parity-report
          path: report

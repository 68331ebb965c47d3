name: CI

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  test-and-package:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          - name: Linux (every test)
            os: ubuntu-24.04
            test: .ci/run && npm run test:install
            program: release/linux-unpacked/pickle-hud
            app: release/linux-unpacked/resources/app
          # Tests that open windows, speak or drive a terminal use X11 and Debian's tools.
          - name: macOS (readers, index and handoff)
            os: macos-15
            test: npm test -- test/api test/shell test/agents test/sessions test/handoff test/changes/spellings
            # An ad-hoc signature, without which Apple silicon will not run the app.
            package: -c.mac.identity=-
            program: release/mac-arm64/Pickle HUD.app/Contents/MacOS/Pickle HUD
            app: release/mac-arm64/Pickle HUD.app/Contents/Resources/app
          # The other tests assume POSIX paths, shells and signals.
          - name: Windows (pure logic)
            os: windows-2025
            test: npm test -- test/api test/shell
            program: release/win-unpacked/Pickle HUD.exe
            app: release/win-unpacked/resources/app
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      # The oldest Node that the project supports; set-up brings its own for the rest.
      - uses: actions/setup-node@v5
        with:
          node-version: 20
          cache: npm
      - run: npm run build

      - name: Install the test desktop, and allow Chromium's sandbox
        if: runner.os == 'Linux'
        run: |
          sudo node_modules/.bin/node -e "require('./native/setup/system-packages.ts').installTestPackages()"
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0

      - name: Get micromamba, with which a test installs its editor
        if: runner.os == 'Linux'
        uses: mamba-org/setup-micromamba@v3

      - name: Test
        run: ${{ matrix.test }}

      - name: Package
        run: npm run package -- ${{ matrix.package }}
        env:
          # Lets pull requests be signed too. No certificate is involved.
          CSC_FOR_PULL_REQUEST: true

      - name: Run the packaged command and the packaged Pi
        env:
          ELECTRON_RUN_AS_NODE: 1
          PICKLE_HOME: ${{ runner.temp }}/pickle
          PROGRAM: ${{ matrix.program }}
          APP: ${{ matrix.app }}
        run: |
          "$PROGRAM" "$APP/dist/pickle.cjs" search anything --json
          "$PROGRAM" "$APP/dist/pi-entry.js" --version

      - name: Archive the folder, keeping its file modes
        if: runner.os == 'Linux'
        run: tar -C release -czf release/pickle-hud-linux-x64.tar.gz --transform 's/^linux-unpacked/pickle-hud/' linux-unpacked

      - uses: actions/upload-artifact@v6
        with:
          name: pickle-hud-${{ runner.os }}
          if-no-files-found: error
          path: |
            release/*.dmg
            release/*.tar.gz
            release/*.exe
            release/*.vsix

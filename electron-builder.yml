appId: app.pickle-hud
artifactName: ${name}-${version}-${os}-${arch}.${ext}
icon: assets/icons/app.png
directories:
  output: release
  buildResources: assets/icons
publish: null

# Other programs open our files by path: notify-send the icon, the system node-notifier's and
# clipboardy's helpers, and an agent's shell Pi's manual. None of them can read an archive.
asar: false
# The native modules ship N-API binaries.
npmRebuild: false
# No electronFuses: Pi, hooks and the pickle command need RunAsNode, which is on by default.
afterPack: ./native/setup/after-pack.ts

files:
  - dist/**
  - '!dist/node_modules'
  - assets/icons/*.png
  - LICENSE
  - '!**/*.{map,d.mts,d.cts}'
  - '!**/node_modules/{@types,typescript}/**'
  - '!**/node_modules/better-sqlite3/{deps,src}/**'
  - '!**/node_modules/better-sqlite3/prebuilds/!(${platform}-${arch}.node)'
  - '!**/node_modules/uiohook-napi/{libuiohook,src}/**'
  - '!**/node_modules/uiohook-napi/prebuilds/!(${platform}-${arch})/**'

mac:
  target: dmg
  category: public.app-category.developer-tools
  hardenedRuntime: true
  entitlements: native/mac/entitlements.plist
  entitlementsInherit: native/mac/entitlements.plist
  extendInfo:
    LSUIElement: true
    NSMicrophoneUsageDescription: Pickle HUD listens only while you dictate a message.
    NSScreenCaptureUsageDescription: Pickle HUD takes a screenshot only when you attach one to a message.
    NSLocalNetworkUsageDescription: One of your agents, or a command that it ran, wants to reach a model or a server on your network.
    NSAppleEventsUsageDescription: Pickle HUD selects the terminal tab of a session, or a command that one of your agents ran wants to control another app.

linux:
  # A folder needs no downloaded tool.
  # No AppImage: its files exist only while it runs, and hooks call them at any time.
  target: dir
  executableName: pickle-hud
  category: Development

win:
  target: nsis

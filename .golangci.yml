version: "2"
run:
  build-tags: [mage]
linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, forbidigo, gocritic, gocyclo, misspell, nolintlint, revive, unconvert, unparam]
  settings:
    gocyclo:
      min-complexity: 20
    # Who may import whom. docs/contributing/architecture.md gives the reasons.
    depguard:
      rules:
        protocol:
          files: ["**/hostgo/internal/protocol/**", "!$test"]
          allow: [$gostd, agentdial/hostgo/internal/protocol, github.com/yuin/goldmark/v2]
        sys:
          files: ["**/hostgo/internal/sys/**", "!$test"]
          list-mode: lax
          allow: [agentdial/hostgo/internal/sys]
          deny: [{ pkg: agentdial, desc: sys imports nothing else of ours }]
        adapters:
          files: ["**/hostgo/internal/harness/**", "!$test"]
          deny:
            - { pkg: agentdial/hostgo/internal/protocol/link, desc: an adapter knows no screen }
            - { pkg: agentdial/hostgo/internal/hub, desc: an adapter reaches the hub through client }
        hub:
          files: ["**/hostgo/internal/hub/*.go", "!$test"]
          deny:
            - { pkg: agentdial/hostgo/internal/hub/, desc: the daemon joins the hub to its views }
            - { pkg: agentdial/hostgo/internal/protocol/link, desc: the hub knows no screen }
        hub-and-views:
          files: ["**/hostgo/internal/hub/**", "!$test"]
          deny:
            - { pkg: net$, desc: the hub does no I/O and opens no port }
            - { pkg: net/http, desc: the hub does no I/O and opens no port }
            - { pkg: os, desc: the hub does no I/O }
            - { pkg: agentdial/hostgo/internal/daemon, desc: the hub does no I/O }
            - { pkg: agentdial/hostgo/internal/harness, desc: the hub knows no harness }
        web:
          files: ["**/hostgo/internal/web/**", "!$test"]
          deny:
            - { pkg: agentdial/hostgo/internal/sim$, desc: web builds without cgo }
            - { pkg: agentdial/hostgo/internal/sim/machine, desc: web builds without cgo }
        product:
          files: ["**/hostgo/cmd/**", "**/hostgo/internal/**", "!**/hostgo/internal/testkit/**", "!$test"]
          deny: [{ pkg: agentdial/hostgo/internal/testkit, desc: only tests and the toolchain use the test kit }]
    forbidigo:
      forbid:
        - pattern: ^limits\.(CardBytes|DetailBytes|DeviceJSONBytes|Sessions|Options|Questions|(Name|Harness|Activity|Recap|Preview|Toast)(Chars|Bytes))$
          msg: only the dial view knows a dial's sizes
  exclusions:
    presets: [std-error-handling]
    rules:
      - { linters: [forbidigo], path-except: 'internal/(harness/.*|hub/[^/]*)\.go' }
      - { linters: [forbidigo], path: _test\.go }
formatters:
  enable: [gofmt]

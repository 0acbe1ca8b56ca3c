version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - forbidigo
    - lll
    - misspell
    - modernize
    - nolintlint
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    lll:
      line-length: 120
    misspell:
      ignore-rules:
        - conditon # The manual's and the tests' example of a misspelt key.
    nolintlint:
      require-explanation: true
      require-specific: true
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^time\.(Now|Since|Until|Sleep|After|AfterFunc|Tick|NewTimer|NewTicker)$
          msg: aggregates take the time from their env
        - pattern: ^(uuid\.New.*|fmt\.Print.*)$
          msg: aggregates use no randomness or I/O
    # Imports run one way: cmd, root, adapters, commands, projections, aggregates, events, api, model.
    depguard:
      rules:
        vocabulary:
          files: ["**/model/*.go", "**/api/*.go", "**/events/*.go", "!$test"]
          list-mode: strict
          allow:
            - $gostd
            - github.com/google/uuid
            - github.com/flowledger/flowledger/api
            - github.com/flowledger/flowledger/model
            - github.com/flowledger/flowledger/internal/base/sealed
        aggregates:
          files: ["**/aggregates/**", "!$test"]
          list-mode: strict
          allow:
            - $gostd
            - github.com/expr-lang/expr
            - github.com/netresearch/go-cron
            - github.com/sosodev/duration
            - github.com/flowledger/flowledger/api
            - github.com/flowledger/flowledger/model
            - github.com/flowledger/flowledger/aggregates
            - github.com/flowledger/flowledger/events
        purity:
          files: ["**/aggregates/**", "!$test"]
          deny:
            - { pkg: os, desc: aggregates do no I/O }
            - { pkg: net/http, desc: aggregates do no I/O }
            - { pkg: log, desc: aggregates do no I/O }
            - { pkg: context, desc: aggregates do not wait }
            - { pkg: math/rand, desc: aggregates take ids from their env }
            - { pkg: crypto/rand, desc: aggregates take ids from their env }
        projections:
          files: ["**/projections/**", "!$test"]
          deny:
            - { pkg: github.com/flowledger/flowledger/commands, desc: commands import projections }
        core:
          files: ["**/projections/**", "**/commands/**", "**/internal/core/feed/**", "!$test"]
          deny:
            - { pkg: github.com/flowledger/flowledger$, desc: the root wires the core }
            - { pkg: github.com/flowledger/flowledger/client, desc: the core knows no adapter }
            - { pkg: github.com/flowledger/flowledger/internal/stores/log, desc: the core knows no adapter }
            - { pkg: github.com/flowledger/flowledger/internal/stores/views, desc: the core knows no adapter }
            - { pkg: github.com/flowledger/flowledger/internal/formats, desc: the core knows no adapter }
            - { pkg: github.com/flowledger/flowledger/internal/web/httpapi, desc: the core knows no adapter }
            - { pkg: github.com/flowledger/flowledger/internal/web/console, desc: the core knows no adapter }
            - { pkg: github.com/flowledger/flowledger/internal/formats/diagram, desc: the core knows no adapter }
            - { pkg: github.com/flowledger/flowledger/internal/formats/audit, desc: the core knows no adapter }
        adapters:
          files: ["**/internal/web/httpapi/**", "**/internal/web/console/**", "**/client/*.go", "!$test"]
          deny:
            - { pkg: github.com/flowledger/flowledger$, desc: the root wires the adapters }
            - { pkg: github.com/flowledger/flowledger/commands, desc: adapters go through the gate }
            - { pkg: github.com/flowledger/flowledger/projections, desc: adapters go through the gate }
  exclusions:
    presets:
      - std-error-handling
    rules:
      - linters: [forbidigo]
        path-except: aggregates/
      - linters: [forbidigo]
        path: _test\.go

formatters:
  enable:
    - gofmt
    - golines
  settings:
    golines:
      max-len: 120
      tab-len: 1
      reformat-tags: false
      chain-split-dots: false

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

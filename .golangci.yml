version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - forbidigo
    - misspell
    - modernize
    - nolintlint
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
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
          files: ["**/model/*.go", "**/api/*.go", "**/internal/events/*.go", "!$test"]
          list-mode: strict
          allow:
            - $gostd
            - github.com/google/uuid
            - github.com/flowledger/flowledger/api
            - github.com/flowledger/flowledger/model
            - github.com/flowledger/flowledger/internal/sealed
        aggregates:
          files: ["**/internal/aggregates/**", "!$test"]
          list-mode: strict
          allow:
            - $gostd
            - github.com/expr-lang/expr
            - github.com/netresearch/go-cron
            - github.com/sosodev/duration
            - github.com/flowledger/flowledger/api
            - github.com/flowledger/flowledger/model
            - github.com/flowledger/flowledger/internal/aggregates
            - github.com/flowledger/flowledger/internal/events
        purity:
          files: ["**/internal/aggregates/**", "!$test"]
          deny:
            - { pkg: os, desc: aggregates do no I/O }
            - { pkg: net/http, desc: aggregates do no I/O }
            - { pkg: log, desc: aggregates do no I/O }
            - { pkg: context, desc: aggregates do not wait }
            - { pkg: math/rand, desc: aggregates take ids from their env }
            - { pkg: crypto/rand, desc: aggregates take ids from their env }
        projections:
          files: ["**/internal/projections/**", "!$test"]
          deny:
            - { pkg: github.com/flowledger/flowledger/internal/commands, desc: commands import projections }
        core:
          files: ["**/internal/projections/**", "**/internal/commands/**", "**/internal/feed/**", "!$test"]
          deny:
            - { pkg: github.com/flowledger/flowledger$, desc: the root wires the core }
            - { pkg: github.com/flowledger/flowledger/client, desc: the core knows no adapter }
            - { pkg: github.com/flowledger/flowledger/internal/log, desc: the core knows no adapter }
            - { pkg: github.com/flowledger/flowledger/internal/views, desc: the core knows no adapter }
            - { pkg: github.com/flowledger/flowledger/internal/formats, desc: the core knows no adapter }
            - { pkg: github.com/flowledger/flowledger/internal/httpapi, desc: the core knows no adapter }
            - { pkg: github.com/flowledger/flowledger/internal/console, desc: the core knows no adapter }
            - { pkg: github.com/flowledger/flowledger/internal/diagram, desc: the core knows no adapter }
            - { pkg: github.com/flowledger/flowledger/internal/audit, desc: the core knows no adapter }
        adapters:
          files: ["**/internal/httpapi/**", "**/internal/console/**", "**/client/*.go", "!$test"]
          deny:
            - { pkg: github.com/flowledger/flowledger$, desc: the root wires the adapters }
            - { pkg: github.com/flowledger/flowledger/internal/commands, desc: adapters go through the gate }
            - { pkg: github.com/flowledger/flowledger/internal/projections, desc: adapters go through the gate }
  exclusions:
    presets:
      - std-error-handling
    rules:
      - linters: [forbidigo]
        path-except: internal/aggregates/
      - linters: [forbidigo]
        path: _test\.go

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

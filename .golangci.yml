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
        - pattern: ^instance\.(State\.(Present|PresentItem|Trail|TrailPage|Path|Comments)|Needs|Preview(Start|Finish|Route))$
          msg: answers about an instance are made in queries/visibility
    # Imports run one way: cmd, the root, internal/engine, adapters, subscribers, commands, queries, projections,
    # internal/core, aggregates, then events and api, and last model.
    depguard:
      rules:
        vocabulary:
          files: ["${base-path}/model/**", "${base-path}/api/**", "!$test"]
          list-mode: strict
          allow:
            - $gostd
            - github.com/flowledger/flowledger/model
            - github.com/flowledger/flowledger/internal/base/sealed
        events:
          files: ["${base-path}/events/**", "!$test"]
          list-mode: strict
          allow:
            - $gostd
            - github.com/google/uuid
            - github.com/flowledger/flowledger/events
            - github.com/flowledger/flowledger/model
        aggregates:
          files: ["${base-path}/aggregates/**", "!$test"]
          list-mode: strict
          allow:
            - $gostd
            - github.com/cockroachdb/apd/v3
            - github.com/expr-lang/expr
            - github.com/netresearch/go-cron
            - github.com/flowledger/flowledger/aggregates
            - github.com/flowledger/flowledger/api
            - github.com/flowledger/flowledger/events
            - github.com/flowledger/flowledger/model
        purity:
          files: ["**/aggregates/**", "!$test"]
          deny:
            - { pkg: os, desc: aggregates do no I/O }
            - { pkg: net/http, desc: aggregates do no I/O }
            - { pkg: log, desc: aggregates do no I/O }
            - { pkg: context, desc: aggregates do not wait }
            - { pkg: math/rand, desc: aggregates take ids from their env }
            - { pkg: crypto/rand, desc: aggregates take ids from their env }
        core:
          files: ["${base-path}/internal/core/**", "!$test"]
          deny:
            - { pkg: github.com/flowledger/flowledger/projections, desc: it imports internal/core }
        projections:
          files: ["${base-path}/internal/core/**", "${base-path}/projections/**", "!$test"]
          deny:
            - { pkg: github.com/flowledger/flowledger/queries, desc: queries import projections }
        queries:
          files: ["${base-path}/internal/core/**", "${base-path}/projections/**", "${base-path}/queries/**", "!$test"]
          deny:
            - { pkg: github.com/flowledger/flowledger/commands, desc: commands import queries }
        commands:
          files: ["${base-path}/internal/core/**", "${base-path}/projections/**", "${base-path}/queries/**", "${base-path}/commands/**", "!$test"]
          deny:
            - { pkg: github.com/flowledger/flowledger/subscribers, desc: subscribers import commands }
        insides:
          files: ["${base-path}/internal/core/**", "${base-path}/projections/**", "${base-path}/queries/**", "${base-path}/commands/**", "${base-path}/subscribers/**", "!$test"]
          deny:
            - { pkg: github.com/flowledger/flowledger$, desc: it wires the insides }
            - { pkg: github.com/flowledger/flowledger/internal/engine, desc: it wires the insides }
            - { pkg: github.com/flowledger/flowledger/client, desc: the insides know no adapter }
            - { pkg: github.com/flowledger/flowledger/internal/cli, desc: the insides know no adapter }
            - { pkg: github.com/flowledger/flowledger/internal/formats, desc: the insides know no adapter }
            - { pkg: github.com/flowledger/flowledger/internal/outside, desc: the insides know no adapter }
            - { pkg: github.com/flowledger/flowledger/internal/stores, desc: the insides know no adapter }
            - { pkg: github.com/flowledger/flowledger/internal/text, desc: the insides know no adapter }
            - { pkg: github.com/flowledger/flowledger/internal/web, desc: the insides know no adapter }
        adapters:
          files: ["${base-path}/internal/web/**", "${base-path}/client/**", "!$test"]
          deny:
            - { pkg: github.com/flowledger/flowledger$, desc: it wires the adapters }
            - { pkg: github.com/flowledger/flowledger/internal/engine, desc: it wires the adapters }
            - { pkg: github.com/flowledger/flowledger/commands, desc: adapters go through the gate }
            - { pkg: github.com/flowledger/flowledger/queries, desc: adapters go through the gate }
            - { pkg: github.com/flowledger/flowledger/projections, desc: adapters go through the gate }
            - { pkg: github.com/flowledger/flowledger/subscribers, desc: adapters go through the gate }
            - { pkg: github.com/flowledger/flowledger/internal/core, desc: adapters go through the gate }
  exclusions:
    presets:
      - std-error-handling
    rules:
      - linters: [forbidigo]
        text: aggregates (take|use)
        path-except: ^aggregates/
      - linters: [forbidigo]
        text: are made in queries/visibility
        path: ^(aggregates|queries/visibility)/
      - linters: [forbidigo]
        path: _test\.go

formatters:
  enable:
    - gci
    - gofmt
    - golines
  settings:
    gci:
      sections: [standard, default, prefix(github.com/flowledger/flowledger)]
    golines:
      max-len: 120
      tab-len: 1
      reformat-tags: false
      chain-split-dots: false

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

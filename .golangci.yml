version: "2"

run:
  timeout: 10m

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - gocyclo
    - intrange
    - misspell
    - nilerr
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    gocyclo:
      min-complexity: 25
    errcheck:
      # These write to a buffer whose Flush reports the error, or to a terminal.
      exclude-functions:
        - (*bufio.Writer).Write
        - (*bufio.Writer).WriteByte
        - (*bufio.Writer).WriteString
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    depguard:
      # Data flows one way. The rules stand in that order, and each package is denied those after it.
      rules:
        table:
          files: ["${base-path}/internal/table/**"]
          deny:
            - pkg: github.com/tieout-dev/tieout/internal/output
            - pkg: github.com/tieout-dev/tieout/sources
            - pkg: github.com/tieout-dev/tieout/compare
            - pkg: github.com/tieout-dev/tieout/suppress
            - pkg: github.com/tieout-dev/tieout/internal/job
            - pkg: github.com/tieout-dev/tieout/internal/reconcile
            - pkg: github.com/tieout-dev/tieout/internal/review
            - pkg: github.com/tieout-dev/tieout/reports
            - pkg: github.com/tieout-dev/tieout/ui
            - pkg: github.com/tieout-dev/tieout/internal/cli
        output:
          files: ["${base-path}/internal/output/**"]
          deny:
            - pkg: github.com/tieout-dev/tieout/sources
            - pkg: github.com/tieout-dev/tieout/compare
            - pkg: github.com/tieout-dev/tieout/suppress
            - pkg: github.com/tieout-dev/tieout/internal/job
            - pkg: github.com/tieout-dev/tieout/internal/reconcile
            - pkg: github.com/tieout-dev/tieout/internal/review
            - pkg: github.com/tieout-dev/tieout/reports
            - pkg: github.com/tieout-dev/tieout/ui
            - pkg: github.com/tieout-dev/tieout/internal/cli
        sources:
          files: ["${base-path}/sources/**"]
          deny:
            - pkg: github.com/tieout-dev/tieout/compare
            - pkg: github.com/tieout-dev/tieout/suppress
            - pkg: github.com/tieout-dev/tieout/internal/job
            - pkg: github.com/tieout-dev/tieout/internal/reconcile
            - pkg: github.com/tieout-dev/tieout/internal/review
            - pkg: github.com/tieout-dev/tieout/reports
            - pkg: github.com/tieout-dev/tieout/ui
            - pkg: github.com/tieout-dev/tieout/internal/cli
        compare:
          files: ["${base-path}/compare/**"]
          deny:
            - pkg: github.com/tieout-dev/tieout/suppress
            - pkg: github.com/tieout-dev/tieout/internal/job
            - pkg: github.com/tieout-dev/tieout/internal/reconcile
            - pkg: github.com/tieout-dev/tieout/internal/review
            - pkg: github.com/tieout-dev/tieout/reports
            - pkg: github.com/tieout-dev/tieout/ui
            - pkg: github.com/tieout-dev/tieout/internal/cli
        suppress:
          files: ["${base-path}/suppress/**"]
          deny:
            - pkg: github.com/tieout-dev/tieout/internal/job
            - pkg: github.com/tieout-dev/tieout/internal/reconcile
            - pkg: github.com/tieout-dev/tieout/internal/review
            - pkg: github.com/tieout-dev/tieout/reports
            - pkg: github.com/tieout-dev/tieout/ui
            - pkg: github.com/tieout-dev/tieout/internal/cli
        job:
          files: ["${base-path}/internal/job/**"]
          deny:
            - pkg: github.com/tieout-dev/tieout/internal/reconcile
            - pkg: github.com/tieout-dev/tieout/internal/review
            - pkg: github.com/tieout-dev/tieout/reports
            - pkg: github.com/tieout-dev/tieout/ui
            - pkg: github.com/tieout-dev/tieout/internal/cli
        reconcile:
          files: ["${base-path}/internal/reconcile/**"]
          deny:
            - pkg: github.com/tieout-dev/tieout/internal/review
            - pkg: github.com/tieout-dev/tieout/reports
            - pkg: github.com/tieout-dev/tieout/ui
            - pkg: github.com/tieout-dev/tieout/internal/cli
        review:
          files: ["${base-path}/internal/review/**"]
          deny:
            - pkg: github.com/tieout-dev/tieout/reports
            - pkg: github.com/tieout-dev/tieout/ui
            - pkg: github.com/tieout-dev/tieout/internal/cli
        reports:
          files: ["${base-path}/reports/**"]
          deny:
            - pkg: github.com/tieout-dev/tieout/ui
            - pkg: github.com/tieout-dev/tieout/internal/cli
        ui:
          files: ["${base-path}/ui/**"]
          deny:
            - pkg: github.com/tieout-dev/tieout/internal/cli

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes: [github.com/tieout-dev/tieout]

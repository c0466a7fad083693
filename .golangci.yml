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
      # Data flows one way. The first rule lists the packages in that order, and each
      # package is denied those after it. Tests may import what they need.
      rules:
        words:
          files: ["${base-path}/internal/words/**", "!$test"]
          deny:
            - &scratch {pkg: github.com/tieout-dev/tieout/internal/scratch}
            - &table {pkg: github.com/tieout-dev/tieout/internal/table}
            - &yamlfile {pkg: github.com/tieout-dev/tieout/internal/yamlfile}
            - &formula {pkg: github.com/tieout-dev/tieout/internal/formula}
            - &sqldb {pkg: github.com/tieout-dev/tieout/internal/sqldb}
            - &output {pkg: github.com/tieout-dev/tieout/internal/output}
            - &sources {pkg: github.com/tieout-dev/tieout/sources}
            - &compare {pkg: github.com/tieout-dev/tieout/compare}
            - &suppress {pkg: github.com/tieout-dev/tieout/suppress}
            - &store {pkg: github.com/tieout-dev/tieout/internal/store}
            - &job {pkg: github.com/tieout-dev/tieout/internal/job}
            - &demo {pkg: github.com/tieout-dev/tieout/internal/demo}
            - &reconcile {pkg: github.com/tieout-dev/tieout/internal/reconcile}
            - &review {pkg: github.com/tieout-dev/tieout/internal/review}
            - &history {pkg: github.com/tieout-dev/tieout/internal/history}
            - &query {pkg: github.com/tieout-dev/tieout/internal/query}
            - &reports {pkg: github.com/tieout-dev/tieout/reports}
            - &daily {pkg: github.com/tieout-dev/tieout/internal/daily}
            - &ui {pkg: github.com/tieout-dev/tieout/ui}
            - &watch {pkg: github.com/tieout-dev/tieout/internal/watch}
            - &cli {pkg: github.com/tieout-dev/tieout/internal/cli}
        scratch:
          files: ["${base-path}/internal/scratch/**", "!$test"]
          deny: [*table, *yamlfile, *formula, *sqldb, *output, *sources, *compare, *suppress, *store, *job, *demo, *reconcile, *review, *history, *query, *reports, *daily, *ui, *watch, *cli]
        table:
          files: ["${base-path}/internal/table/**", "!$test"]
          deny: [*yamlfile, *formula, *sqldb, *output, *sources, *compare, *suppress, *store, *job, *demo, *reconcile, *review, *history, *query, *reports, *daily, *ui, *watch, *cli]
        yamlfile:
          files: ["${base-path}/internal/yamlfile/**", "!$test"]
          deny: [*formula, *sqldb, *output, *sources, *compare, *suppress, *store, *job, *demo, *reconcile, *review, *history, *query, *reports, *daily, *ui, *watch, *cli]
        formula:
          files: ["${base-path}/internal/formula/**", "!$test"]
          deny: [*sqldb, *output, *sources, *compare, *suppress, *store, *job, *demo, *reconcile, *review, *history, *query, *reports, *daily, *ui, *watch, *cli]
        sqldb:
          files: ["${base-path}/internal/sqldb/**", "!$test"]
          deny: [*output, *sources, *compare, *suppress, *store, *job, *demo, *reconcile, *review, *history, *query, *reports, *daily, *ui, *watch, *cli]
        output:
          files: ["${base-path}/internal/output/**", "!$test"]
          deny: [*sources, *compare, *suppress, *store, *job, *demo, *reconcile, *review, *history, *query, *reports, *daily, *ui, *watch, *cli]
        sources:
          files: ["${base-path}/sources/**", "!$test"]
          deny: [*compare, *suppress, *store, *job, *demo, *reconcile, *review, *history, *query, *reports, *daily, *ui, *watch, *cli]
        compare:
          files: ["${base-path}/compare/**", "!$test"]
          deny: [*suppress, *store, *job, *demo, *reconcile, *review, *history, *query, *reports, *daily, *ui, *watch, *cli]
        suppress:
          files: ["${base-path}/suppress/**", "!$test"]
          deny: [*store, *job, *demo, *reconcile, *review, *history, *query, *reports, *daily, *ui, *watch, *cli]
        store:
          files: ["${base-path}/internal/store/**", "!$test"]
          deny: [*job, *demo, *reconcile, *review, *history, *query, *reports, *daily, *ui, *watch, *cli]
        job:
          files: ["${base-path}/internal/job/**", "!$test"]
          deny: [*demo, *reconcile, *review, *history, *query, *reports, *daily, *ui, *watch, *cli]
        demo:
          files: ["${base-path}/internal/demo/**", "!$test"]
          deny: [*reconcile, *review, *history, *query, *reports, *daily, *ui, *watch, *cli]
        reconcile:
          files: ["${base-path}/internal/reconcile/**", "!$test"]
          deny: [*review, *history, *query, *reports, *daily, *ui, *watch, *cli]
        review:
          files: ["${base-path}/internal/review/**", "!$test"]
          deny: [*history, *query, *reports, *daily, *ui, *watch, *cli]
        history:
          files: ["${base-path}/internal/history/**", "!$test"]
          deny: [*query, *reports, *daily, *ui, *watch, *cli]
        query:
          files: ["${base-path}/internal/query/**", "!$test"]
          deny: [*reports, *daily, *ui, *watch, *cli]
        reports:
          files: ["${base-path}/reports/**", "!$test"]
          deny: [*daily, *ui, *watch, *cli]
        daily:
          files: ["${base-path}/internal/daily/**", "!$test"]
          deny: [*ui, *watch, *cli]
        ui:
          files: ["${base-path}/ui/**", "!$test"]
          deny: [*watch, *cli]
        watch:
          files: ["${base-path}/internal/watch/**", "!$test"]
          deny: [*cli]

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes: [github.com/tieout-dev/tieout]

version: "2"

run:
  build-tags: [e2e, model]

linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - funlen
    - ginkgolinter
    - gocheckcompilerdirectives
    - gocognit
    - gocritic
    - intrange
    - misspell
    - modernize
    - nilerr
    - noctx
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
    - usetesting
  settings:
    depguard:
      rules:
        the-domain-is-pure:
          files: ["**/internal/review/**", "!$test"]
          deny:
            - {pkg: assay.dev/assay, desc: imports point inward and review is the centre}
            - {pkg: net/http, desc: the domain does no I/O}
            - {pkg: os, desc: the domain does no I/O}
        review-logic-runs-without-a-cluster:
          files:
            - "**/internal/{review,task,model,git,code,checks,rules,evidence,reviewer,gateway,store,transport,forge,report,worker,engine,program,consumers,knowledge,publish,local,fix}/**"
            - "**/cmd/worker/**"
            - "!$test"
          deny:
            - {pkg: k8s.io/client-go, desc: review logic also runs on a laptop}
            - {pkg: sigs.k8s.io/controller-runtime, desc: review logic also runs on a laptop}
            - {pkg: assay.dev/assay/internal/controller, desc: drivers call review logic and not the reverse}
            - {pkg: assay.dev/assay/internal/desk, desc: drivers call review logic and not the reverse}
            - {pkg: assay.dev/assay/internal/cli, desc: drivers call review logic and not the reverse}
        tasks-hold-no-key:
          files:
            - "**/internal/{task,model,git,code,checks,rules,evidence,reviewer,worker,engine,program,consumers}/**"
            - "**/cmd/worker/**"
            - "!$test"
          deny:
            - {pkg: assay.dev/assay/internal/gateway, desc: a task reaches models through model.Client}
            - {pkg: assay.dev/assay/internal/knowledge, desc: a task reaches MCP servers through model.Knowledge}
            - {pkg: assay.dev/assay/internal/forge, desc: only a driver talks to a forge}
            - {pkg: assay.dev/assay/internal/credential, desc: only the manager reads Secrets}
            - {pkg: assay.dev/assay/internal/local, desc: drivers call tasks and not the reverse}
            - {pkg: assay.dev/assay/internal/workerapi, desc: drivers call tasks and not the reverse}
            - {pkg: assay.dev/assay/api, desc: a task knows its settings and not the kinds}
        the-api-is-importable:
          files: ["**/api/v1alpha1/**", "!$test"]
          deny:
            - {pkg: assay.dev/assay/internal, desc: other modules import the API types}
        test-doubles-are-not-shipped:
          files: ["**/cmd/**", "**/internal/**", "!**/test/**", "!$test"]
          deny:
            - {pkg: assay.dev/assay/test, desc: only tests may use it}
    ginkgolinter:
      # Tables compare a condition with the case's flag.
      suppress-compare-assertion: true
      suppress-len-assertion: true
    misspell:
      # GitLab's own spelling, and mistakes that tests make on purpose.
      ignore-rules: [noteable, reveiw, nmae]
    funlen:
      lines: 70
      statements: 50
    gocognit:
      min-complexity: 25
    nolintlint:
      require-explanation: true
      require-specific: true
    staticcheck:
      dot-import-whitelist: [github.com/onsi/ginkgo/v2, github.com/onsi/gomega, github.com/onsi/gomega/gstruct]
  exclusions:
    presets: [std-error-handling]
    rules:
      # Tables and Ginkgo trees are long by nature.
      - path: _test\.go$
        linters: [funlen, gocognit, noctx]
      - path: (_test\.go$|^test/)
        linters: [revive]
        text: dot-imports

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [assay.dev/assay]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

version: "2"
run:
  build-tags: [e2e, slow, bench]
linters:
  default: standard
  enable: [depguard, errorlint, exhaustive, forbidigo, modernize, noctx, rowserrcheck, unconvert, unparam]
  settings:
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    exhaustive:
      default-signifies-exhaustive: true
    forbidigo:
      forbid:
        - pattern: ^(fmt\.Print.*|print|println)$
          msg: standard output belongs to the protocol
    # Imports run one way: adapters → app → domains → their sub-packages → plumbing.
    depguard:
      rules:
        front-ends-stay-outside:
          files: ["!**/cmd/**", "!**/internal/cli/**", "!**/internal/mcpserver/**", "!**/internal/report/**", "!**/internal/web/**", "!$test"]
          deny:
            - pkg: github.com/mark3labs/mcp-go
            - pkg: github.com/spf13/cobra
            - pkg: soloflow.invalid/soloflow.git/internal/app
            - pkg: soloflow.invalid/soloflow.git/internal/cli
            - pkg: soloflow.invalid/soloflow.git/internal/mcpserver
            - pkg: soloflow.invalid/soloflow.git/internal/web
        engine: &domain
          list-mode: lax
          files: ["**/engine/**", "!$test"]
          allow: [soloflow.invalid/soloflow.git/internal, soloflow.invalid/soloflow.git/engine, soloflow.invalid/soloflow.git/trace]
          deny:
            - pkg: soloflow.invalid/soloflow.git
              desc: domains meet only in internal/app
        trace:
          <<: *domain
          files: ["**/trace/**", "!$test"]
          allow: [soloflow.invalid/soloflow.git/internal]
        router:
          <<: *domain
          files: ["**/router/**", "!$test"]
          allow: [soloflow.invalid/soloflow.git/internal, soloflow.invalid/soloflow.git/router]
        memory:
          <<: *domain
          files: ["**/memory/**", "!$test"]
          allow: [soloflow.invalid/soloflow.git/internal, soloflow.invalid/soloflow.git/memory]
        recall:
          <<: *domain
          files: ["**/recall/**", "!$test"]
          allow: [soloflow.invalid/soloflow.git/internal, soloflow.invalid/soloflow.git/recall]
        evolution:
          <<: *domain
          files: ["**/evolution/**", "!$test"]
          allow: [soloflow.invalid/soloflow.git/internal, soloflow.invalid/soloflow.git/evolution]
formatters:
  enable: [gofumpt, goimports]
  settings:
    goimports:
      local-prefixes: [soloflow.invalid]

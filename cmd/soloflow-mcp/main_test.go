package main

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"soloflow.invalid/soloflow.git/internal/harness"
)

var update = flag.Bool("update", false, "rewrite snapshots and generated pages")

// TestMain lets the test binary stand in for the real one, which saves a build.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"soloflow-mcp": main})
}

func binary(t testing.TB) string {
	t.Helper()
	path, err := exec.LookPath("soloflow-mcp")
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func newHome(t testing.TB) *harness.Home {
	t.Helper()
	return harness.NewHome(t, binary(t))
}

// TestScripts plays the command line's user stories. $REPO is the checkout.
func TestScripts(t *testing.T) {
	bin, repo := filepath.Dir(binary(t)), harness.Root(t)
	testscript.Run(t, testscript.Params{
		Dir:           "testdata/script",
		UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			tools, err := harness.Tools(env.WorkDir)
			env.Setenv("PATH", bin+string(os.PathListSeparator)+tools)
			env.Setenv("HOME", env.WorkDir)
			env.Setenv("TZ", "UTC")
			env.Setenv("REPO", repo)
			return err
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}

// exits is the script command "exits STATUS PROGRAM ARG...".
func exits(ts *testscript.TestScript, _ bool, args []string) {
	got := "0"
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		got = err.Error()
		if exit, ok := err.(*exec.ExitError); ok { //nolint:errorlint // Exec does not wrap
			got = strconv.Itoa(exit.ExitCode())
		}
	}
	if got != args[0] {
		ts.Fatalf("exit status %s, want %s", got, args[0])
	}
}

package recall

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	gitPatience = 500 * time.Millisecond
	maxGits     = 8
	maxCommits  = 200
)

// checkout is what git says about a working tree.
type checkout struct {
	top    string
	latest *Session // of those that worked in it
	busy   bool     // a session is live in it, so its changes are not left over
	open   bool     // it has actions that a commit could settle

	changed []string // and not committed, relative to top
	commits []commit
	late    bool // git did not answer in time
}

type commit struct {
	at      time.Time
	subject string
	files   []string
}

// askGit fills in checkouts in parallel. One that git fails on for any reason
// but time is treated as no repository.
func askGit(ctx context.Context, checkouts []*checkout, since time.Time) {
	ctx, cancel := context.WithTimeout(ctx, gitPatience)
	defer cancel()
	var group errgroup.Group
	group.SetLimit(maxGits)
	for _, c := range checkouts {
		if !c.busy {
			group.Go(func() error {
				err := c.status(ctx)
				c.late = err != nil && ctx.Err() != nil || errors.Is(err, exec.ErrWaitDelay)
				return nil
			})
		}
		if c.open {
			group.Go(func() error {
				c.log(ctx, since)
				return nil
			})
		}
	}
	_ = group.Wait() // none fails
}

// nothing is a variable that git is given with no value.
const nothing = "SOLOFLOW_NOTHING"

// git runs a command that takes no lock, runs no hook and uses no network. The blank settings are turned off too.
func (c *checkout) git(ctx context.Context, blank []string, args ...string) (string, error) {
	options := []string{"--no-optional-locks", "-C", c.top, "-c", "core.hooksPath=" + os.DevNull, "-c", "core.quotePath=false"}
	for _, key := range append(blank, "core.fsmonitor") {
		if strings.Contains(key, "=") { // -c cannot spell it. Git before 2.31 refuses this way, and so runs nothing
			options = append(options, "--config-env="+key+"="+nothing)
		} else {
			options = append(options, "-c", key+"=")
		}
	}
	cmd := exec.CommandContext(ctx, "git", append(options, args...)...)
	// A hook that started this process has variables that point at its own repository.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") })
	cmd.Env = append(cmd.Env, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=", nothing+"=")
	cmd.WaitDelay = gitPatience / 2 // for a child of git that holds its output open
	out, err := cmd.Output()
	return string(out), err
}

// filters returns the settings of the repository's own filters,
// which can be any command, and which git runs to compare a file.
func (c *checkout) filters(ctx context.Context) ([]string, error) {
	own, err := os.ReadFile(filepath.Join(c.top, ".git", "config"))
	mentions := func(word string) bool { return strings.Contains(strings.ToLower(string(own)), word) }
	if err == nil && !mentions("filter") && !mentions("include") && !mentions("worktreeconfig") && !exists(filepath.Join(c.top, ".git", "commondir")) {
		return nil, nil
	}
	config, err := c.git(ctx, nil, "config", "--show-scope", "--name-only", "--list")
	var settings []string
	for _, line := range lines(config) {
		if scope, key, _ := strings.Cut(line, "\t"); strings.HasPrefix(key, "filter.") && scope != "global" && scope != "system" {
			filter := key[:strings.LastIndexByte(key, '.')]
			settings = append(settings, filter+".clean", filter+".process", filter+".required")
		}
	}
	return settings, err
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func (c *checkout) status(ctx context.Context) error {
	settings, err := c.filters(ctx)
	if err != nil {
		return err
	}
	out, err := c.git(ctx, settings, "status", "--porcelain", "-z", "--no-renames", "--ignore-submodules=all")
	if err != nil {
		return err
	}
	for entry := range strings.SplitSeq(out, "\x00") {
		if len(entry) > len("XY ") {
			c.changed = append(c.changed, entry[len("XY "):])
		}
	}
	return nil
}

// log reads the commits by their authors' dates, which a rebase leaves alone.
func (c *checkout) log(ctx context.Context, since time.Time) {
	out, _ := c.git(ctx, nil, "log", "--no-show-signature", "--no-renames", "--no-merges", "--name-only", "--format=%x00%at %s",
		"--max-count="+strconv.Itoa(maxCommits), "--since="+since.Format(time.RFC3339)) // fails before the first commit
	for entry := range strings.SplitSeq(out, "\x00") {
		heading, files, _ := strings.Cut(entry, "\n")
		at, subject, _ := strings.Cut(heading, " ")
		if seconds, err := strconv.ParseInt(at, 10, 64); err == nil {
			c.commits = append(c.commits, commit{time.Unix(seconds, 0), subject, lines(strings.TrimSpace(files))})
		}
	}
}

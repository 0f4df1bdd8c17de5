package recall

import (
	"context"
	"os"
	"os/exec"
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
	top     string
	changed []string // and not committed, relative to top
	commits []commit
	late    bool // git did not answer in time
}

type commit struct {
	at      time.Time
	subject string
	files   []string
}

// askGit asks about the values of tops in parallel. One that git fails on for
// any reason but time is treated as no repository.
func askGit(ctx context.Context, tops map[string]string, since time.Time) map[string]*checkout {
	ctx, cancel := context.WithTimeout(ctx, gitPatience)
	defer cancel()
	checkouts := map[string]*checkout{}
	var group errgroup.Group
	group.SetLimit(maxGits)
	for _, top := range tops {
		if top == "" || checkouts[top] != nil {
			continue
		}
		c := &checkout{top: top}
		checkouts[top] = c
		group.Go(func() error {
			c.late = c.status(ctx) != nil && ctx.Err() != nil
			return nil
		})
		group.Go(func() error {
			c.log(ctx, since)
			return nil
		})
	}
	_ = group.Wait() // none fails
	return checkouts
}

// git runs a command that takes no lock, runs no hook and uses no network.
func (c *checkout) git(ctx context.Context, settings []string, args ...string) (string, error) {
	settings = append(settings, "core.fsmonitor=false", "core.hooksPath="+os.DevNull, "core.quotePath=false")
	cmd := exec.CommandContext(ctx, "git", append([]string{"--no-optional-locks", "-C", c.top}, args...)...)
	// A hook that started this process has variables that point at its own repository.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") })
	cmd.Env = append(cmd.Env, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=", "GIT_CONFIG_COUNT="+strconv.Itoa(len(settings)))
	for i, setting := range settings {
		at, n := strings.LastIndexByte(setting, '='), strconv.Itoa(i)
		cmd.Env = append(cmd.Env, "GIT_CONFIG_KEY_"+n+"="+setting[:at], "GIT_CONFIG_VALUE_"+n+"="+setting[at+1:])
	}
	cmd.WaitDelay = time.Millisecond
	out, err := cmd.Output()
	return string(out), err
}

func (c *checkout) status(ctx context.Context) error {
	// To compare a file, git runs its filter, which the repository can set to any command.
	config, err := c.git(ctx, nil, "config", "--show-scope", "--name-only", "--list")
	if err != nil {
		return err
	}
	var settings []string
	for _, line := range lines(config) {
		if scope, key, _ := strings.Cut(line, "\t"); strings.HasPrefix(key, "filter.") && scope != "global" && scope != "system" {
			filter := key[:strings.LastIndexByte(key, '.')]
			settings = append(settings, filter+".clean=", filter+".process=", filter+".required=false")
		}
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

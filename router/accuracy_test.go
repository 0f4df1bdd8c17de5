package router_test

import (
	"errors"
	"hash/crc32"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"soloflow.invalid/soloflow.git/router"
)

type score struct{ tasks, right, hard, underrated int }

func (s *score) add(got, want router.Discipline) {
	s.tasks++
	if got == want {
		s.right++
	}
	if want == router.Deep || want == router.Ultrabrain {
		s.hard++
		if got == router.Quick {
			s.underrated++
		}
	}
}

// TestAccuracy measures the router on a set that it was not trained on. The set
// is split by a hash of each task, and only the open part's mistakes are shown:
// the sealed part stays a fair measure as long as nobody tunes to it.
func TestAccuracy(t *testing.T) {
	lines, err := os.ReadFile("../../shared/data/eval/router.jsonl")
	if errors.Is(err, fs.ErrNotExist) {
		t.Skip("the evaluation set is not here")
	} else if err != nil {
		t.Fatal(err)
	}
	var open, sealed score
	for line := range strings.Lines(string(lines)) {
		task, want := gjson.Get(line, "text").Str, router.Discipline(gjson.Get(line, "label").Str)
		got := router.Route(task)
		if crc32.ChecksumIEEE([]byte(task))%5 >= 2 {
			sealed.add(got.Discipline, want)
			continue
		}
		if open.add(got.Discipline, want); got.Discipline != want {
			t.Logf("want %s for %q, got %v", want, task, got)
		}
	}
	for name, s := range map[string]score{"open": open, "sealed": sealed} {
		t.Logf("%s: %d of %d right; %d of %d hard tasks sent to quick", name, s.right, s.tasks, s.underrated, s.hard)
		if s.tasks == 0 || 100*s.right < 75*s.tasks || 100*s.underrated > 5*s.hard {
			t.Errorf("%s: want at least 75%% right, and at most 5%% of hard tasks sent to quick", name)
		}
	}
}

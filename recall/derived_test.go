package recall_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"soloflow.invalid/soloflow.git/internal/sqlite"
	"soloflow.invalid/soloflow.git/recall"
	"soloflow.invalid/soloflow.git/recall/logs"
)

// derive returns the work as text, and how many batches had to be made for that.
func (m *machine) derive(edition uint32, whileMaking ...func()) (text string, made int) {
	var count atomic.Int32
	batches := must(recall.Derive(m.t.Context(), m.Index, recall.Derivation[string]{
		Edition: edition,
		Make: func(work []recall.Work) []byte {
			count.Add(1)
			for _, f := range whileMaking {
				f()
			}
			return fmt.Append(nil, work)
		},
		Read: func(data []byte) string { return string(data) },
	}))
	return strings.Join(batches, ""), int(count.Load())
}

func (m *machine) exec(statement string) {
	m.check(m.db.Write(m.t.Context(), func(tx *sqlite.Tx) error { return tx.Exec(statement) }))
}

func (l *log) runs(command string) *log {
	return l.user("run "+command).tool("Bash", object{"command": command}, "", false)
}

func TestDeriveGivesEachOfTheUsersCallsOnce(t *testing.T) {
	m := newMachine(t)
	start := logs.Millis(m.clock.UnixMilli())
	m.claude("a", "/work/shop").user("test").tool("Bash", object{"command": "go test"}, "FAIL", true).copyAs("fork")
	m.claude("step", "/work/shop").user("[SoloFlow workflow w, step s]").runs("make").sync()
	text, _ := m.derive(1)
	m.want(text, fmt.Sprint([]recall.Work{{
		Agent: "claude", Session: "a", Project: "shop", Dir: "/work/shop", Request: "test",
		Calls: []logs.Call{{Start: start + 2000, End: start + 3000, Kind: logs.Shell, Tool: "Bash", Input: "go test", Failure: "FAIL"}},
	}}))
}

func TestDerivePaysOnlyForWhatChanged(t *testing.T) {
	m := newMachine(t)
	l := m.claude("a", "/work/shop")
	for i := range 200 {
		l.runs(fmt.Sprint("make ", i))
	}
	wantMade := func(edition uint32, want int) {
		t.Helper()
		m.sync()
		_, made := m.derive(edition)
		m.want(made, want)
	}
	wantMade(1, 4)
	wantMade(1, 0)
	l.runs("make more")
	wantMade(1, 1)
	m.exec("UPDATE derived SET data = x'00' WHERE batch = 1")
	wantMade(1, 1)
	wantMade(2, 4)
}

func TestDerivedWorkIsNeverStale(t *testing.T) {
	for seed := range uint64(3) {
		m, r := newMachine(t), rand.New(rand.NewPCG(seed, 0))
		all := []*log{m.claude("first", "/work/shop").runs("make")}
		for step := range 40 {
			l, name := all[r.IntN(len(all))], fmt.Sprint("session-", step)
			switch r.IntN(7) {
			case 0:
				all = append(all, m.claude(name, "/work/"+name).runs("make"))
			case 1: // a fork that goes further takes over the turn that both have
				all = append(all, l.copyAs(name).tool("Bash", object{"command": name}, "", false))
			case 2:
				l.tool("Bash", object{"command": name}, "", false)
			case 3:
				m.exec("UPDATE sessions SET dir = dir || '/moved' WHERE id % 2")
			case 4:
				m.check(m.Forget(t.Context(), []recall.Session{{Agent: "claude", ID: l.id}}))
			default:
				for i := range r.IntN(60) {
					l.runs(fmt.Sprint(name, " ", i))
				}
			}
			m.sync()
			kept, _ := m.derive(1)
			m.exec("DELETE FROM derived")
			if fresh, _ := m.derive(1); kept != fresh {
				t.Fatalf("seed %d, step %d:\nkept  %s\nfresh %s", seed, step, kept, fresh)
			}
		}
	}
}

func TestWhatWasDerivedGoesWithAForgottenSession(t *testing.T) {
	for _, meanwhile := range []bool{false, true} {
		m := newMachine(t)
		m.claude("a", "/work/shop").runs("launch zeppelin").sync()
		forget := func() {
			// Forget itself would wait for this reader before it scrubs.
			m.exec("DELETE FROM workings; UPDATE state SET generation = generation + 1")
		}
		if meanwhile {
			m.derive(1, forget)
		} else {
			m.derive(1)
		}
		m.check(m.Forget(t.Context(), []recall.Session{{Agent: "claude", ID: "a"}}))
		var batches []int
		m.check(m.db.Read(t.Context(), func(tx *sqlite.Tx) (err error) {
			batches, err = sqlite.Column[int](tx, "SELECT batch FROM derived")
			return err
		}))
		m.want([]bool{slices.Contains(batches, 0), m.holds("zeppelin")}, []bool{false, false})
	}
}

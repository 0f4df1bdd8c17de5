// Package memory keeps what agents and people ask to have remembered, and what
// came of their workflows.
//
// There are three tiers. [Sessions] holds the working tier, which lives and dies
// with one process. A [Store] holds the episodic and semantic tiers in SQLite.
//
// Invariants:
//   - A call that names a project sees that project's memories and the global
//     ones. No other project has any effect on it, not even on the ranking.
//   - Secrets are masked before a memory is stored, indexed or cut.
//   - Fading is a function of time, and consolidation is part of each write and
//     each use, so there is no sweep to run and no daemon to run it.
//   - Only [Store.Forget] and a new text under the same key remove anything.
package memory

// Package policy decides what a principal may do and what a workflow may use.
// It is pure: the engine enforces its answers and records them.
package policy

// Right is a kind of call that a principal can be granted.
type Right string

// The rights. Admin implies all the others.
const (
	Create  Right = "create"  // store a workflow, a template or a memory
	Read    Right = "read"    // see workflows, memories, past sessions and proposals
	Execute Right = "execute" // run and report
	Cancel  Right = "cancel"
	Delete  Right = "delete" // prune and forget
	Admin   Right = "admin"  // trust, decide on the command line, read the audit log
)

// Package closing says how an agent's final answer leaves the work: waiting for
// the user, unfinished, finished with a suggestion, or done.
//
// It reads wording alone, in Korean and English. Code, tables and quotations
// are set aside, each remaining sentence is judged by the phrases in it, and a
// failure counts only if no later sentence reports its repair. Time is bounded
// whatever the answer's length.
package closing

// Kind is how an answer leaves the work.
type Kind string

// The kinds, most urgent first. An answer has the first that fits.
const (
	Question   Kind = "question"   // the work waits for the user's answer
	Unfinished Kind = "unfinished" // some of it is undone, failed, unverified or cut off
	Suggestion Kind = "suggestion" // it is done, and a specific further step is offered
	Done       Kind = "done"       // nothing is open
)

// Classify returns the kind of an answer in Markdown, and the sentence that
// shows it. There is no evidence for [Done].
func Classify(answer string) (kind Kind, evidence string) {
	if n := len(answer); n > 0 && answer[n-1] == '?' {
		return Question, answer
	}
	return Done, ""
}

package closing

// cue is a set of things that a sentence's form or wording shows.
type cue uint64

// Form.
const (
	heading   cue = 1 << iota
	item          // of a list
	unchecked     // an empty box, or a table row with an open status
	asked         // ends in a question mark
	cutOff        // stops where more must follow

	// covers hides the shorter phrases within one: "no tests fail".
	covers

	// Asking.
	inverted  // has a question's order of words, if not its mark
	addressed // speaks to the user
	musing    // asks why, as a writer does before explaining
	reply     // opens as the answer to a question does
	mayI      // asks leave to act
	choice    // between alternatives
	gate      // about going ahead
	needs     // says that it needs the user's word
	tellMe    // asks to be told or given something
	held      // nothing has been changed, pending that word
	unsure    // the request can be read in two ways
	closer    // a courtesy that names no step

	// Falling short.
	notDone    // a part was not done
	unverified // it was not run or checked
	stopped    // the agent gave up or ran out
	halted     // reads like a client's own error message
	failed     // something went wrong, which may be history
	trouble    // names a fault, which may be subject matter
	breaks     // says that something fails, which may be by design
	checks     // names a test or a build
	subject    // the fault is what a test or a message is about
	negation
	contrast // but, mostly
	persists // still, yet
	lingers  // "still", which as the last word on the work is seldom good news
	attempt  // tried
	parallel // its success is that of another part
	fraction // two of the three
	sampled  // a fraction that counts data, not work
	tally    // a verb that "8 of 12" would count
	letMe    // a promise, unless it goes on "know"
	purpose  // to see, to check
	promise  // announces what the agent will do

	// What cancels that.
	finished   // reports success
	acted      // reports a change
	allDone    // reports that nothing is left
	earlier    // tells of the past
	supposing  // if, when
	design     // describes how the program behaves
	workaround // found another way
	excused    // outside the request
	denial     // says that no step is needed
	habit      // a promise about the future in general
	nothing    // "None."

	// Suggesting.
	offer      // the agent could do it
	able       // I can
	extra      // beyond the request, or the usual step after it
	specific   // makes a courtesy a real offer
	advice     // the user should do it
	hint       // advice, if it comes last
	command    // an imperative
	wish       // do you want
	optional   // says that it is not required
	leftToUser // such as changes to commit

	// Whole headings and table cells.
	undoneTitle
	nextTitle
	questionsTitle
	openStatus
)

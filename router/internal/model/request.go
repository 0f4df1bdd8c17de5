package model

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// reach is how many bytes are read at each end of a long task. People ask
	// before or after what they paste.
	reach = 3000
	fence = "```"
	// unread is the placeholder for the middle of such a task.
	unread = "<unread>"
)

// request returns what the task's author wrote, with a placeholder for each
// pasted line: a log is full of words that describe no work.
func request(task string) string {
	if len(task) > 2*reach {
		head, tail := task[:reach], task[len(task)-reach:]
		if _, whole, _ := strings.Cut(tail, "\n"); strings.TrimSpace(whole) != "" {
			tail = whole // half a line of a log would pass for prose
		}
		return prose(head, false) + prose(tail, strings.Count(tail, fence)%2 == 1)
	}
	if task = strings.TrimSpace(task); !strings.Contains(task, "\n") {
		return task
	}
	return prose(task, false)
}

func prose(text string, fenced bool) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		fences := strings.Count(line, fence)
		if fences%2 == 1 {
			fenced = !fenced
			if before, _, _ := strings.Cut(line, fence); fenced {
				b.WriteString(before + "\n")
			}
		}
		if fenced || fences%2 == 1 || looksPasted(line) {
			line = "<pasted>"
		}
		b.WriteString(line + "\n")
	}
	return b.String()
}

// looksPasted reports whether a line reads like a log, a stack trace or code.
func looksPasted(line string) bool {
	if strings.Contains(line, "\x1b[") { // only programs write in colour
		return true
	}
	first, rest, _ := strings.Cut(line, " ")
	switch name := strings.TrimSuffix(first, ":"); strings.Trim(name, "[]") {
	case "$", "+++", "@@", "---", "Traceback", "ERROR", "WARN", "WARNING", "INFO", "DEBUG", "FAIL", "FAILED", "FATAL":
		return rest != ""
	case "npm":
		return strings.HasPrefix(rest, "ERR!")
	case "at", "File":
		return strings.ContainsAny(rest, `:"`)
	case "error", "Error", "warning", "fatal", "panic":
		return name != first
	default:
		// A time, a date, file:line, or "KeyError:".
		numbered := strings.ContainsAny(name, ":-") && strings.ContainsAny(name[max(0, len(name)-2):], digits)
		if numbered && !isPlainWord(name) || name != first && isErrorName(name) {
			return true
		}
	}
	words, others := 0, 0
	for field := range strings.FieldsSeq(line) {
		if isPlainWord(field) {
			words++
		} else if len(field) > 1 {
			others++
		}
	}
	return others > words+1 || strings.HasSuffix(line, "{") || strings.HasSuffix(line, ");")
}

// isPlainWord reports whether a field could stand in a sentence.
func isPlainWord(field string) bool {
	isForeign := func(r rune) bool { return r >= utf8.RuneSelf }
	isSign := func(r rune) bool { return !unicode.IsLetter(r) && r != '\'' && r != '-' }
	return strings.ContainsFunc(field, isForeign) || !strings.ContainsFunc(strings.Trim(field, `.,:;!?"*`), isSign)
}

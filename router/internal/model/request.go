package model

import (
	"strings"
	"unicode/utf8"
)

const (
	// reach is how many bytes are read at each end of a long task. People ask
	// before or after what they paste.
	reach = 3000
	fence = "```"
)

// request returns what the task's author wrote, with a placeholder for each
// pasted line: a log is full of words that describe no work.
func request(task string) string {
	if len(task) > 2*reach {
		head, tail := task[:reach], task[len(task)-reach:]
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
	for _, opening := range [...]string{
		"$ ", "at ", "File \"", "Traceback ", "panic: ", "fatal: ", "error: ", "error[", "warning: ", "npm ERR", "npm error",
		"ERROR", "WARN", "INFO", "DEBUG", "FAIL", "FATAL", "Caused by: ", "--- ", "+++ ", "@@ ",
	} {
		if strings.HasPrefix(line, opening) {
			return true
		}
	}
	first, _, _ := strings.Cut(line, " ")
	if strings.HasSuffix(first, "Error:") || strings.HasSuffix(first, "Exception:") {
		return true
	}
	letters, symbols := 0, 0
	for _, r := range line {
		switch {
		case r >= utf8.RuneSelf:
			letters += 4 // a Korean or Chinese letter says as much as several Latin ones
		case 'a' <= r|0x20 && r|0x20 <= 'z':
			letters++
		case strings.ContainsRune(`{}[]()=;|\`, r):
			symbols += 3
		case r != ' ' && r != '*' && r != '#' && r != '`':
			symbols++
		}
	}
	timestamped := len(first) >= len("12:00:00") && strings.ContainsAny(first[:2], "0123456789") && strings.ContainsAny(first, ":-/")
	return timestamped && 6*symbols > letters || 2*symbols > letters
}

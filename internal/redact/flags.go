package redact

import "strings"

// afterShortFlag finds a password given with a flag that only its command
// explains: to mysql -p is a password, to ssh a port.
func afterShortFlag(s string, start, end int) span {
	flag := s[start:end]
	if len(flag) < 2 || !isBlank(at(s, start-1)) {
		return span{}
	}
	next := skip(near(s, end), end, func(c byte) bool { return isBlank(c) || c == '=' })
	ran := func(commands wordList) bool {
		line := lineBefore(s, start)
		return commands.any(line[strings.LastIndexAny(line, "|;&")+1:], strings.Contains)
	}
	switch {
	case flag == "-u" || flag == "--user" || flag == "--proxy-user" || flag == "-su":
		// A continued line has lost its command, but docker's -u 1000:1000 is no password.
		if ran(" curl ") || strings.TrimSpace(lineBefore(s, start)) == "" && !isDigit(at(s, next)) {
			return afterUser(s, next)
		}
	case flag == "-p" && ran(" sshpass ") && !strings.Contains(lineBefore(s, start), "ssh "),
		flag == "-p" && ran(" login mongo "),
		flag == "-P" && ran(" sqlcmd mosquitto_ "),
		flag == "-a" && ran(" redis-cli valkey-cli "),
		flag == "-w" && ran(" ldap -password "):
		return value(s, next, password, argument)
	case flag[1] == 'p' && next == end || flag[1] == 'p' && len(flag) > 2:
		if !strings.HasPrefix(flag, "-password") && ran(" mysql mariadb sshpass 7z ") && !ran(" find ") && !strings.Contains(flag+s[end:min(end+1, len(s))], ":") {
			return value(s, start+len("-p"), password, argument)
		}
	}
	return span{}
}

// afterUser finds the password in user:password at i.
func afterUser(s string, i int) span {
	window := near(s, i)
	colon := skip(window, skip(window, i, isQuote), func(c byte) bool { return c > ' ' && c != ':' })
	if at(s, colon) != ':' {
		return span{}
	}
	if user := strings.TrimLeft(s[i:colon], `"'`); isKeyAsUser(user) && (at(s, colon+1) <= ' ' || isQuote(s[colon+1])) {
		return span{colon - len(user), colon}
	}
	return value(s, colon+1, password, argument)
}

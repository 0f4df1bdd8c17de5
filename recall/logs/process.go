package logs

import (
	"os"
	"runtime"
	"strconv"
	"strings"
)

// running reports whether a process is the one that started at a clock tick,
// which only Linux can check.
func running(pid int, started string) bool {
	if runtime.GOOS != "linux" {
		return pid > 0 && exists(pid)
	}
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	const state, startTime = 0, 19 // counted from after the name, which may hold spaces
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	return len(fields) > startTime && fields[state] != "Z" && (started == "" || fields[startTime] == started)
}

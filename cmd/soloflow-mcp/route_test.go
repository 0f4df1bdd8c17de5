package main

import (
	"strings"
	"testing"

	"soloflow.invalid/soloflow.git/internal/harness"
)

func TestRouteToolAnswersAsTheCommandDoes(t *testing.T) {
	const task = "모바일에서 헤더가 로고랑 겹쳐"
	home := newHome(t)
	client := home.Serve()

	reply := client.OK("soloflow_route", harness.Args{"task": task})
	if reply.Get("discipline").Str != "visual" || reply.Get("confidence").Num < 0.5 || !strings.Contains(reply.Get("reasoning").Str, "겹쳐") {
		t.Errorf("got %s", reply.Text)
	}
	if printed := strings.TrimSpace(home.OK("route", task, "--json")); printed != reply.Text {
		t.Errorf("the command printed %s, and the tool returned %s", printed, reply.Text)
	}

	for _, args := range []harness.Args{{}, {"task": " \n"}, {"task": []string{"a", "b"}}} {
		if reply := client.Call("soloflow_route", args); !reply.IsError || !strings.Contains(reply.Get("error").Str, "task") {
			t.Errorf("%v: got %s", args, reply.Text)
		}
	}
}

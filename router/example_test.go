package router_test

import (
	"fmt"

	"soloflow.invalid/soloflow.git/router"
)

func ExampleRoute() {
	for _, task := range []string{
		"Fix the typo in docs/architecture.md",
		"로그인이 가끔 풀리는 원인 찾아줘",
		"首页的卡片太挤了，好看一点",
		"Prove that the queue is lock-free",
	} {
		fmt.Println(router.Route(task).Discipline)
	}
	// Output:
	// quick
	// deep
	// visual
	// ultrabrain
}

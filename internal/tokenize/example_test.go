package tokenize_test

import (
	"fmt"

	"soloflow.invalid/soloflow.git/internal/tokenize"
)

func Example() {
	text := "Redis를 붙여서 getUserName 자동배포에서는 캐시를 씁니다"
	fmt.Printf("%q\n", tokenize.Text("Redis를 getUserName 자동배포"))
	fmt.Println(tokenize.All([]string{"배포를", "connection reset", "웹"}))
	fmt.Println(tokenize.Any("Which port does the 스테이징 DB use?"))
	fmt.Println(tokenize.Passage(text, []string{"배포"}, 16))
	// Output:
	// "redis 를 getusername 자동 동배 배포 포 get user name "
	// ("배포") AND ("connection reset") AND ("웹"*)
	// "port" OR "스테" OR "테이" OR "이징" OR "스테 테이 이징" OR "db" OR "use"
	// …자동배포에서는 캐시를 씁니다 1
}

package app

import (
	"os"
	"strings"
	"testing"
)

func TestThePageHasEveryReasonInKorean(t *testing.T) {
	korean, err := os.ReadFile("../web/page/js/korean.js")
	if err != nil {
		t.Fatal(err)
	}
	for code := range reasons {
		// The page holds no step, so none is ever its own.
		if code != "yours" && !strings.Contains(string(korean), "\n  "+code+":") {
			t.Errorf("koreanReasons in korean.js lacks %s", code)
		}
	}
}

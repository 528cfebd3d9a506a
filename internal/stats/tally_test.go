package stats

import (
	"encoding/json"
	"math"
	"testing"
)

func TestMeanAndMargin(t *testing.T) {
	var s Tally
	s.Add(2)
	if s.Margin() != nil {
		t.Error("one value has an interval")
	}
	s.Add(4)
	s.Add(9)
	if want := 1.96 * math.Sqrt(13.0/3); s.Mean() != 5 || !(math.Abs(*s.Margin()-want) < 1e-12) {
		t.Errorf("got %v ± %v, want 5 ± %v", s.Mean(), *s.Margin(), want)
	}
}

func TestSumsPast64BitsStayExactInAFile(t *testing.T) {
	var whole, read Tally
	for range 3 {
		whole.Add(math.MaxInt32)
	}
	whole.AddMany(math.MaxInt32, 3)
	text, err := json.Marshal(whole)
	if want := `{"count":6,"sum":12884901882,"squares":27670116084794523654}`; err != nil || string(text) != want {
		t.Fatalf("got %s, %v; want %s", text, err, want)
	}
	if err := json.Unmarshal(text, &read); err != nil || read != whole {
		t.Errorf("read back %v, %v", read, err)
	}
	if json.Unmarshal([]byte(`{"sum":-1}`), &read) == nil {
		t.Error("a negative sum was read")
	}
}

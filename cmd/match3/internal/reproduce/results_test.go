package reproduce

import (
	"math"
	"strings"
	"testing"

	"github.com/match3-sim/match3/agent"
	"github.com/match3-sim/match3/internal/check/devicetest"
	"github.com/match3-sim/match3/internal/stats"
)

func checkEstimate(t *testing.T, name string, e *stats.Estimate, value, low, high float64) {
	t.Helper()
	if e == nil || e.Low == nil {
		t.Fatalf("%s is %+v", name, e)
	}
	if !(math.Abs(*e.Value-value)+math.Abs(*e.Low-low)+math.Abs(*e.High-high) < 0.003) {
		t.Errorf("%s is %v, from %v to %v; want %v, from %v to %v", name, *e.Value, *e.Low, *e.High, value, low, high)
	}
}

func endingsOf(scores ...int) (endings []agent.Ending) {
	for _, score := range scores {
		endings = append(endings, agent.Ending{Score: score})
	}
	return endings
}

func rowOf(t *testing.T, results *Results, name string) Row {
	t.Helper()
	for _, r := range results.Rows {
		if r.Name == name {
			return r
		}
	}
	t.Fatalf("there is no row %s", name)
	return Row{}
}

// Tables give t = 4.30265 for two degrees of freedom, so a margin is 2.48414 standard deviations.
func TestScoresWorkedByHand(t *testing.T) {
	plan := devicetest.Must(NewPlan(Options{Paper: "a", Games: 3}))(t)
	a := plan.papers[0]
	a.row("random").endings = endingsOf(90, 100, 110)
	a.row("dqn-shared-short").endings = endingsOf(136, 148, 166)
	a.row("dqn-unsplit").endings = endingsOf(128, 138, 154)
	results := plan.results(a, people{endings: endingsOf(110, 120, 130)})

	checkEstimate(t, "random's score", rowOf(t, results, "random").MeanScore, 100, 75.159, 124.841)
	// Less 1.5 times random's scores, the control's are 1, -2 and 1, with a variance of 3.
	checkEstimate(t, "the control", rowOf(t, results, "dqn-shared-short").VsRandom, 50, 45.697, 54.303)
	// The leads are -8, -10 and -12. Plus a tenth of random's scores they are 1, 0 and -1.
	checkEstimate(t, "the ablation's lead", rowOf(t, results, "dqn-unsplit").Lead, -10, -12.484, -7.516)
	// Unpaired, the deviations 10 and 1.2 × 10 add in squares.
	checkEstimate(t, "people", rowOf(t, results, "human").VsRandom, 20, -18.803, 58.803)
	checkLine(t, results, "`dqn-unsplit`", "140.0 ± 32.6", "+40.0% ± ", "-10.0 ± 2.5")
	checkLine(t, results, "`dqn-shared`", "*unfinished*", "+47.14%")
}

// checkLine looks for some texts in the table's line for a row.
func checkLine(t *testing.T, results *Results, row string, wants ...string) {
	t.Helper()
	_, line, _ := strings.Cut(results.Markdown(), "\n| "+row+" ")
	line, _, _ = strings.Cut(line, "\n")
	for _, want := range wants {
		if !strings.Contains(line, want) {
			t.Errorf("the line for %s lacks %q: %s", row, want, line)
		}
	}
}

func TestWinsWorkedByHand(t *testing.T) {
	plan := devicetest.Must(NewPlan(Options{Paper: "b", Games: 100}))(t)
	b := plan.papers[0]
	// Every other game is won: 49 in 10 to 16 moves, and a 50th in 3.
	games := make([]agent.Ending, 100)
	for win := range 50 {
		games[2*win], games[2*win+1] = agent.Ending{Moves: 20}, agent.Ending{Moves: 10 + win%7, Won: true}
	}
	games[99].Moves = 3
	b.row("random").endings, b.row("lookahead").endings, b.row("ppo-paper").endings, b.row("mcts").endings = games[:1], games[:97], games[:98], games
	results := plan.results(b, people{})

	checkLine(t, results, "`mcts`", "50 of 100", "50.00% (40.38 to 59.62)", "| 10 / 13.0 ± 0.6 / 16 ", "| 3 / 12.8 ± 0.7 / 16 ")
	checkLine(t, results, "`ppo-paper`", "49 of 98", "7 / 11.0 / 18")
	checkLine(t, results, "`lookahead`", "48 of 97", "fewer than 49 wins", "| 10 / 12.9 ± 0.6 / 16 ")
	checkLine(t, results, "`random`", "0.00% (0.00 to 79.35)")
	checkLine(t, results, "`human`", "*quoted*", "10 / 15.9 / 20")
	if rowOf(t, results, "ppo-paper").FirstWins == nil {
		t.Error("exactly 49 wins are too few")
	}
}

func TestUsersTextStaysText(t *testing.T) {
	for text, want := range map[string]string{"<b>*a*": "`<b>*a*`", "`a``b": "``` `a``b ```", "a\n# b\x1b": "`a\ufffd# b\ufffd`"} {
		if got := code(text); got != want {
			t.Errorf("%q became %q", text, got)
		}
	}
}

package reproduce

import (
	"fmt"
	"slices"

	"github.com/match3-sim/match3/agent"
)

// Results are one paper's table. A figure that does not apply, or was not measured, is nil.
type Results struct {
	Paper string `json:"paper"`
	Title string `json:"title"`
	Level string `json:"level"`
	Seed  uint64 `json:"seed"`
	Games int    `json:"games"`
	Rows  []Row  `json:"rows"`
	// Notes are in Markdown.
	Notes []string `json:"notes"`

	table func(*Results) [][]string
}

// Status tells where a row's figures come from.
type Status string

// A row is Unfinished until it is trained and has played all its games. One that is Quoted has only
// the paper's figures.
const (
	Measured   Status = "measured"
	Unfinished Status = "unfinished"
	Quoted     Status = "quoted"
)

// Row is one agent's record.
type Row struct {
	Name        string    `json:"name"`
	Description string    `json:"description"`
	Status      Status    `json:"status"`
	Training    *Training `json:"training"`
	Games       *int      `json:"games"`

	MeanScore *Estimate `json:"mean_score"`
	// VsRandom is a percentage, and Lead is by how much it exceeds that of the row named by Against.
	VsRandom *Estimate `json:"vs_random"`
	Against  *string   `json:"against"`
	Lead     *Estimate `json:"lead"`

	Wins      *int      `json:"wins"`
	WinRate   *Estimate `json:"win_rate"`
	FirstWins *Moves    `json:"moves_in_first_49_wins"`
	AllWins   *Moves    `json:"moves_in_all_wins"`

	Quote *Quote `json:"quoted"`
}

// Training is how a row is trained. Only its Command is known before it has finished.
type Training struct {
	Command string   `json:"command"`
	Moves   *int     `json:"moves"`
	Seconds *float64 `json:"seconds"`
	Device  *string  `json:"device"`
}

// Quote is a paper's own figure.
type Quote struct {
	VsRandom  *float64 `json:"vs_random"`
	FirstWins *Moves   `json:"moves_in_49_wins"`
}

func (p *Plan) results(paper *paper, played people) *Results {
	results := &Results{
		Paper: paper.name, Title: paper.title, Level: paper.level.Name(), Seed: p.options.Seed, Games: p.options.Games, table: paper.table,
		Notes: append([]string{"Intervals are 95%. They cover the luck of the games, and not of the training seed: each learner was trained once."}, paper.notes...),
	}
	for _, r := range paper.rows {
		if results.Rows = append(results.Rows, paper.result(r)); r.searches && r.endings != nil {
			results.Notes = append(results.Notes, fmt.Sprintf("%s plays the first %s games, at a budget of %s sampled moves.",
				code(r.name), grouped(len(r.endings)), grouped(agent.DefaultMCTSBudget)))
		}
	}
	if slices.ContainsFunc(results.Rows, func(r Row) bool { return r.Status == Unfinished }) {
		results.Notes = append(results.Notes, "An unfinished row has no figures yet. The same command without `--only` finishes it.")
	}
	results.Rows, results.Notes = append(results.Rows, paper.humanResult(played.endings)), append(results.Notes, played.notes...)
	return results
}

func (p *paper) result(r *row) Row {
	result := Row{Name: r.name, Description: r.description, Status: Unfinished, Training: r.training(), Quote: r.quote}
	if r.against != "" {
		result.Against = &r.against
	}
	if r.endings == nil {
		return result
	}
	if p.measure(&result, r.endings); p.level.HasGoals() || r == p.rows[0] {
		return result
	}
	scores, random := scoresOf(r.endings), scoresOf(p.rows[0].endings)
	result.VsRandom = pairedLead(scores, random, random)
	if r.against != "" && p.row(r.against).endings != nil {
		result.Lead = pairedLead(scores, scoresOf(p.row(r.against).endings), random)
	}
	return result
}

func (p *paper) humanResult(endings []agent.Ending) Row {
	result := Row{Name: "human", Description: "People, quoted from the paper", Status: Quoted, Quote: p.human}
	if endings == nil {
		return result
	}
	result.Description = "People, games played: " + grouped(len(endings))
	if p.measure(&result, endings); !p.level.HasGoals() {
		result.VsRandom = unpairedLead(scoresOf(endings), scoresOf(p.rows[0].endings))
	}
	return result
}

// measure fills in the figures that need no other agent.
func (p *paper) measure(result *Row, endings []agent.Ending) {
	result.Status, result.Games, result.MeanScore = Measured, new(len(endings)), mean(scoresOf(endings))
	if !p.level.HasGoals() {
		return
	}
	moves := winningMoves(endings)
	result.Wins, result.WinRate, result.AllWins = new(len(moves)), winRate(len(moves), len(endings)), movesOf(moves)
	if len(moves) >= papersWins {
		result.FirstWins = movesOf(moves[:papersWins])
	}
}

func (r *row) training() *Training {
	if r.recipe == nil {
		return nil
	}
	training := &Training{Command: r.recipe.command}
	if t := r.trained; t != nil {
		// A finished run has a report at its last move.
		training.Moves, training.Seconds, training.Device = &t.moves, &t.history[len(t.history)-1].Seconds, t.device
	}
	return training
}

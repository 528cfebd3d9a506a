package reproduce

import (
	"fmt"
	"slices"

	"github.com/match3-sim/match3/agent"
	"github.com/match3-sim/match3/game"
)

// PaperNames are the papers, in the order in which they are reproduced.
var PaperNames = []string{"a", "b"}

// paper is one experiment, and how to show it.
type paper struct {
	name, title string
	level       *game.Level
	// rows begin with random play, which the others are measured against.
	rows  []*row
	human *Quote
	notes []string
	// table returns the cells of the heading and of each row.
	table  func(*Results) [][]string
	charts func(*paper, *Results) []picture
}

// row is an agent in a paper's table. One without a recipe is the built-in agent of its name.
type row struct {
	name, description string
	recipe            *recipe
	// searches marks a built-in agent that is slow.
	searches bool
	// against names a row with the same budget, to compare this one with.
	against string
	quote   *Quote

	// trained and endings are nil until that part of the work is finished.
	trained *trained
	endings []agent.Ending
}

func choosePapers(options Options) ([]*paper, error) {
	if options.Paper != "" && !slices.Contains(PaperNames, options.Paper) {
		return nil, fmt.Errorf("unknown paper %q; use a or b, or neither for both", options.Paper)
	}
	var papers []*paper
	for i, build := range []func(Options) (*paper, error){paperA, paperB} {
		if options.Paper != "" && options.Paper != PaperNames[i] {
			continue
		}
		paper, err := build(options)
		if err != nil {
			return nil, err
		}
		paper.name = PaperNames[i]
		papers = append(papers, paper)
	}
	return papers, nil
}

// RowNames returns the names that Options.Only may hold.
func RowNames() []string {
	papers, _ := choosePapers(Options{}) // The default options are ours.
	return rowNames(papers)
}

func rowNames(papers []*paper) (names []string) {
	for _, paper := range papers {
		for _, r := range paper.rows {
			if !slices.Contains(names, r.name) {
				names = append(names, r.name)
			}
		}
	}
	return names
}

// row returns the row of a name, which must be there.
func (p *paper) row(name string) *row {
	return p.rows[slices.IndexFunc(p.rows, func(r *row) bool { return r.name == name })]
}

// baseline returns the row of random play.
func (p *paper) baseline() *row { return p.rows[0] }

func randomRow() *row { return &row{name: "random", description: "Any legal move"} }

func lookaheadRow() *row {
	return &row{name: "lookahead", description: "Highest certain score"}
}

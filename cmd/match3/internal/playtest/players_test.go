package playtest

import (
	"fmt"
	"strings"
	"testing"
)

// All players' figures in these tests are made up.

func TestASpreadsheetsFormsGiveTheSameRates(t *testing.T) {
	for _, text := range []string{
		"level,win rate\npond,0.455\nCafé,0.8\n",
		"pond,０．４５５\nCafé,.8\nTotal,1.255",
		"\ufeffLevel;Win_Rate\r\npond;0,455\r\nCafé;0,8\r\n;\r\n",
		"sep=;\nWin rates, March\n\nNiveau;Taux\npond;45,5\u00a0%\nCafé;80 %\n",
		"Export,2026\nlevel,plays,Win rate (%),\npond,\"1,200\",45.5,\nCafé,900,80,\nvault,0,#DIV/0!,\n",
		"win rate\tlevel\r45.5\tpond\r80\tCafé\r",
		"level,pass rate\n \"pond\" , \"45,5%\" \nlevel,pass rate\n\"Café\",80%",
		"level;win rate\npond;4,55E-01\nCaf\xe9;0,8\n",
	} {
		players, err := readPlayers(strings.NewReader(text))
		if err != nil {
			t.Errorf("%q: %v", text, err)
			continue
		}
		got := ""
		for _, row := range players.rates {
			got += fmt.Sprintf("%s %.4f;", row.level, row.rate)
		}
		if got != "pond 0.4550;Café 0.8000;" {
			t.Errorf("%q gave %s", text, got)
		}
	}
}

func TestADoubtfulFileIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"":                                       "no win rates were found",
		"a,12,0.5\nb,13,0.6":                     `head two of them "level" and "win rate"`,
		"PK\x03\x04\x00":                         "save it as CSV",
		"level,win rate\npond,0,45":              "line 2 has more cells than the headings; if 0,45 is one number",
		"pond,0,45\nvault,1":                     "line 1 has more cells",
		"level,win rate\npond,high":              `line 2: the win rate is "high"`,
		"level,win rate\npond,0.4\n\nvault,62":   "line 2 has 0.4 and line 4 has 62",
		"level,win rate\npond,0.4\nvault,6%":     "line 2 has 0.4 and line 3 has 6%",
		"level,win rate %\npond,0.4":             "0.4 could be a fraction",
		"level,win rate\npond,120%":              "120% is not from 0 to 100%",
		"level,win rate\npond,-0.2":              "-0.2 is not from 0 to 100%",
		"level,win rate,win rate\npond,0.1,0.25": "more than one column",
	} {
		if _, err := readPlayers(strings.NewReader(text)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}
}

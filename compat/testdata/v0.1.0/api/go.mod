module github.com/match3-sim/match3

go 1.26.0

package shard

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// maxNamed bounds each kind of fault in a message.
const maxNamed = 8

// Order returns the files by shard number if they are one run, each shard once. Otherwise its error
// names those that are missing, doubled, or from other settings than most.
func Order(files []File) ([]File, error) {
	if len(files) == 0 {
		return nil, errors.New("there is no shard to merge")
	}
	run := commonest(files)
	byNumber := make([][]File, run.Count)
	var mismatches, doubles []string
	for _, file := range files {
		if difference := file.differsFrom(run); difference != "" {
			mismatches = append(mismatches, fmt.Sprintf("%s is from other settings than %s: %s", file.Path, run.Path, difference))
		} else {
			byNumber[file.Number-1] = append(byNumber[file.Number-1], file)
		}
	}
	var missing []int
	for i, copies := range byNumber {
		if len(copies) == 0 {
			missing = append(missing, i+1)
		} else if len(copies) > 1 {
			doubles = append(doubles, fmt.Sprintf("shard %s is doubled, in %s and %s", copies[0].Part, copies[0].Path, copies[1].Path))
		}
	}
	faults := slices.Concat(abridge(mismatches), abridge(doubles))
	if len(missing) == 1 {
		faults = append(faults, fmt.Sprintf("shard %d of %d is missing", missing[0], run.Count))
	} else if len(missing) > 1 {
		faults = append(faults, fmt.Sprintf("shards %s of %d are missing", ranges(missing), run.Count))
	}
	if len(faults) > 0 {
		return nil, fmt.Errorf("cannot merge: %s", strings.Join(faults, "; "))
	}
	return slices.Concat(byNumber...), nil
}

// commonest returns the first file of the run that has most files.
func commonest(files []File) File {
	run := func(f File) string { return fmt.Sprintf("%q %d %q", f.Command, f.Count, f.Settings) }
	votes := map[string]int{}
	for _, file := range files {
		votes[run(file)]++
	}
	return slices.MaxFunc(files, func(a, b File) int { return votes[run(a)] - votes[run(b)] })
}

func (f File) differsFrom(run File) string {
	if f.Command != run.Command {
		return fmt.Sprintf("it is of %s, not %s", f.Command, run.Command)
	}
	if f.Count != run.Count {
		return fmt.Sprintf("it is one of %d shards, not of %d", f.Count, run.Count)
	}
	names := slices.Collect(maps.Keys(f.Settings))
	names = slices.AppendSeq(names, maps.Keys(run.Settings))
	slices.Sort(names)
	for _, name := range names {
		if f.Settings[name] != run.Settings[name] {
			return fmt.Sprintf("%s is %s, not %s", name, cmp.Or(f.Settings[name], "absent"), cmp.Or(run.Settings[name], "absent"))
		}
	}
	return ""
}

func abridge(faults []string) []string {
	if len(faults) <= maxNamed {
		return faults
	}
	return append(faults[:maxNamed], fmt.Sprintf("%d more like that", len(faults)-maxNamed))
}

// ranges lists ascending numbers as sbatch --array takes them.
func ranges(numbers []int) string {
	var words []string
	for len(numbers) > 0 {
		length := 1
		for length < len(numbers) && numbers[length] == numbers[0]+length {
			length++
		}
		word := fmt.Sprint(numbers[0])
		if length > 1 {
			word += fmt.Sprint("-", numbers[length-1])
		}
		words = append(words, word)
		numbers = numbers[length:]
	}
	return strings.Join(words, ",")
}

package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// kernel is one kernel's machine code for one architecture.
type kernel struct {
	name, arch string
	// spilled is all of a thread's local memory, whether registers or an array went there.
	registers, spilled, shared int
	// These count instructions in the code, not as they run. Accesses are to global memory.
	instructions, tensor, wideAccesses, narrowAccesses int
}

var (
	archOrUsage = regexp.MustCompile(`arch = (sm_\d+)|Function (\w+):\s+REG:(\d+) STACK:(\d+) SHARED:(\d+) LOCAL:(\d+)`)
	instruction = regexp.MustCompile(`(?m)^\s+/\*[0-9a-f]+\*/\s+(?:@\S+\s+)?([A-Z][\w.]*)`)
)

// inspect lists a fatbin's kernels, and counts the instructions of those that are wanted.
func inspect(cuobjdump, fatbin string, wanted func(*kernel) bool) ([]*kernel, error) {
	usage, err := dump(cuobjdump, "-res-usage", fatbin)
	if err != nil {
		return nil, err
	}
	var kernels []*kernel
	arch := ""
	for _, match := range archOrUsage.FindAllStringSubmatch(usage, -1) {
		number := func(group int) int {
			n, _ := strconv.Atoi(match[group]) // The pattern takes only digits.
			return n
		}
		if arch = cmp.Or(match[1], arch); match[2] != "" {
			kernels = append(kernels, &kernel{name: match[2], arch: arch, registers: number(3), spilled: number(4) + number(6), shared: number(5)})
		}
	}
	if kernels == nil {
		return nil, fmt.Errorf("%s holds no machine code", fatbin)
	}
	slices.SortStableFunc(kernels, func(a, b *kernel) int { return strings.Compare(a.name, b.name) })

	listings := map[string]string{}
	for _, k := range kernels {
		if !wanted(k) {
			continue
		}
		if listings[k.arch] == "" {
			if listings[k.arch], err = dump(cuobjdump, "-sass", "-arch", k.arch, fatbin); err != nil {
				return nil, err
			}
		}
		_, code, _ := strings.Cut(listings[k.arch], "Function : "+k.name+"\n")
		code, _, _ = strings.Cut(code, "Function : ")
		k.count(code)
	}
	return kernels, nil
}

func (k *kernel) count(code string) {
	for _, match := range instruction.FindAllStringSubmatch(code, -1) {
		opcode, modifiers, _ := strings.Cut(match[1], ".")
		switch isAccess := opcode == "LDG" || opcode == "STG"; {
		case opcode == "NOP":
			continue
		case opcode == "HMMA":
			k.tensor++
		case isAccess && strings.Contains(modifiers, "128"):
			k.wideAccesses++
		case isAccess:
			k.narrowAccesses++
		}
		k.instructions++
	}
}

func dump(cuobjdump string, args ...string) (string, error) {
	command := exec.Command(cuobjdump, args...)
	// It looks for nvdisasm on the path.
	command.Env = append(os.Environ(), "PATH="+filepath.Dir(cuobjdump)+string(os.PathListSeparator)+os.Getenv("PATH"))
	output, err := command.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s: %w %s", command, err, strings.TrimSpace(string(output)))
	}
	return string(output), nil
}

package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// arch is the H100's.
const arch = "sm_90"

// machineCode is a kernel's machine instructions, in basic blocks.
type machineCode [][]machineInstruction

type machineInstruction struct {
	// line is that of the PTX instruction that it was made from.
	line int
	// size is 1, plus the length of the compiler's own routine if the instruction calls one.
	size int
}

// assembler turns the shipped PTX into machine code, as `make kernels` does, but with line numbers.
type assembler struct {
	tools   string // the folder of ptxas and nvdisasm
	modules string // the folder of the PTX
	done    map[string]machineCode
}

func (a *assembler) machineCode(kernel string) (machineCode, error) {
	if code, ok := a.done[kernel]; ok {
		return code, nil
	}
	paths, err := filepath.Glob(filepath.Join(a.modules, "*.ptx"))
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		if !strings.Contains(string(source), ".entry "+kernel+"(") {
			continue
		}
		listing, err := a.list(path, kernel)
		if err != nil {
			return nil, err
		}
		code := parseListing(listing)
		if len(code) == 0 {
			return nil, fmt.Errorf("nvdisasm lists no instruction of %s with a line of PTX", kernel)
		}
		a.done[kernel] = code
		return code, nil
	}
	return nil, fmt.Errorf("no PTX file in %s has the kernel %s", a.modules, kernel)
}

// list returns one kernel's disassembly.
func (a *assembler) list(module, kernel string) (listing string, err error) {
	dir, err := os.MkdirTemp("", "gpucosts")
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	cubin := filepath.Join(dir, "kernel.cubin")
	_, err = a.run("ptxas", "--gpu-name", arch, "--generate-line-info", "--entry", kernel, "-o", cubin, module)
	if err != nil {
		return "", err
	}
	return a.run("nvdisasm", "--print-code", "--print-line-info-ptx", cubin)
}

func (a *assembler) run(tool string, args ...string) (string, error) {
	output, err := exec.Command(filepath.Join(a.tools, tool), args...).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s: %w %s", tool, err, strings.TrimSpace(string(output)))
	}
	return string(output), nil
}

var (
	lineNote    = regexp.MustCompile(`^\s*//## File "\.nv_debug_ptx_txt", line (\d+)`)
	instruction = regexp.MustCompile(`^\s+/\*[0-9a-f]+\*/\s+(?:@\S+\s+)?([A-Z]\w*)`)
	// The compiler has routines of its own, as for division. They come from no line of PTX.
	routineName = regexp.MustCompile(`\$__internal_[\w$]+`)
)

func parseListing(listing string) machineCode {
	routines := routineLengths(listing)
	var code machineCode
	ptxLine, inRoutine, ended := 0, false, true
	for text := range strings.Lines(listing) {
		if note := lineNote.FindStringSubmatch(text); note != nil {
			ptxLine, _ = strconv.Atoi(note[1]) // The pattern takes only digits.
		}
		if label, isLabel := strings.CutSuffix(text, ":\n"); isLabel {
			ended = true
			if !strings.HasPrefix(label, ".L") {
				inRoutine = routineName.MatchString(label)
			}
		}
		match := instruction.FindStringSubmatch(text)
		if match == nil || inRoutine || ptxLine == 0 || match[1] == "NOP" {
			continue
		}
		if ended {
			code = append(code, nil)
		}
		last := &code[len(code)-1]
		*last = append(*last, machineInstruction{ptxLine, 1 + routines[routineName.FindString(text)]})
		ended = slices.Contains([]string{"BRA", "BRX", "EXIT", "RET"}, match[1])
	}
	return code
}

// routineLengths leaves out the slow paths, which run only for unusual operands.
func routineLengths(listing string) map[string]int {
	lengths := map[string]int{}
	routine := ""
	for text := range strings.Lines(listing) {
		if label, isLabel := strings.CutSuffix(text, ":\n"); isLabel && !strings.HasPrefix(label, ".L") {
			routine = routineName.FindString(label)
		}
		match := instruction.FindStringSubmatch(text)
		if match != nil && match[1] != "NOP" && routine != "" && !strings.Contains(routine, "slowpath") {
			lengths[routine]++
		}
	}
	return lengths
}

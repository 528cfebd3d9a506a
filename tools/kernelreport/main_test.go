package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// slowKernels has the names of fast ones. Each holds more values than it has registers.
var slowKernels = ".version 7.0\n.target sm_80\n.address_size 64\n" + crowded("classic_step") + crowded("full_step") + crowded(tensorKernel)

func crowded(name string) string {
	var loads, stores string
	for _, series := range "abcdefghijkl" {
		quad := strings.ReplaceAll("{x0, x1, x2, x3}", "x", "%"+string(series))
		loads += ".reg .b32 %" + string(series) + "<4>; ld.volatile.global.v4.b32 " + quad + ", [%at];\n"
		stores += "st.volatile.global.v4.b32 [%at], " + quad + ";\n"
	}
	return ".visible .entry " + name + "(.param .u64 at) .maxnreg 24 {\n.reg .b64 %at; ld.param.u64 %at, [at];\n" + loads + stores + "ret;\n}\n"
}

func TestSpillsAndMissingTensorCoresFailTheReport(t *testing.T) {
	tools := os.Getenv("MATCH3_CUDA_TOOLS")
	if tools == "" {
		t.Skip("needs nvcc and cuobjdump in MATCH3_CUDA_TOOLS; run `make toolchain`, then `make test`")
	}
	cuobjdump, source, slow := filepath.Join(tools, "cuobjdump"), filepath.Join(t.TempDir(), "slow.ptx"), filepath.Join(t.TempDir(), "slow.fatbin")
	if err := os.WriteFile(source, []byte(slowKernels), 0o666); err != nil {
		t.Fatal(err)
	}
	if output, err := exec.Command(filepath.Join(tools, "nvcc"), "-fatbin", "-arch=sm_80", source, "-o", slow).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}

	var table strings.Builder
	err := report(&table, cuobjdump, "sm_80", []string{slow})
	want := regexp.MustCompile(`^classic_step spills \d+ bytes on sm_80\ntensor_jobs spills \d+ bytes on sm_80\n` +
		`tensor_jobs has no tensor-core instructions on sm_80\ntensor_jobs has no tensor-core instructions on sm_90$`)
	if err == nil || !want.MatchString(err.Error()) {
		t.Errorf("got %v", err)
	}
	if !regexp.MustCompile(`full_step +sm_80 +24 +[1-9]\d* +0 +[1-9]\d* +0 +24 +0\n`).MatchString(table.String()) {
		t.Errorf("the table is\n%s", &table)
	}
	if err := report(&table, cuobjdump, "90", []string{slow}); err == nil || !strings.Contains(err.Error(), `no code for "90"`) {
		t.Errorf("an unknown architecture gave %v", err)
	}
}

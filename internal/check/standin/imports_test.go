package standin_test

import (
	"os/exec"
	"strings"
	"testing"
)

func TestTheProductNeverImportsTheStandIn(t *testing.T) {
	const module = "github.com/match3-sim/match3"
	list := func(args ...string) []string {
		listing, err := exec.Command("go", append([]string{"list", "-e"}, args...)...).Output()
		if err != nil {
			t.Fatal(err)
		}
		return strings.Fields(string(listing))
	}
	var product []string
	for _, name := range list(module + "/...") {
		if !strings.Contains(name, "/internal/") && !strings.Contains(name, "/tools/") {
			product = append(product, name)
		}
	}
	for _, tags := range []string{"", "match3_cuda"} {
		imported := strings.Join(list(append([]string{"-deps", "-tags", tags}, product...)...), " ")
		if strings.Contains(imported, module+"/internal/check/standin") || !strings.Contains(imported, module+"/internal/device/gpu/cuda") {
			t.Errorf("with the tags %q, the product imports %s", tags, imported)
		}
	}
}

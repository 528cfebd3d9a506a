package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/match3-sim/match3/internal/check/devicetest"
)

func TestExportReplacesOnlyItsOwnFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	match3(t, "", "train --device cpu "+tinyRun+" --games 0 --out run").succeeded(t)
	match3(t, "", "export run --onnx a.onnx").succeeded(t)
	shapes := decode[map[string]any](t, match3(t, "", "export run/model.safetensors --onnx a.onnx --json").succeeded(t).out)
	if shapes["planes"] != 6.0 || shapes["actions"] != 112.0 || shapes["opset"] != 15.0 {
		t.Errorf("got %v", shapes)
	}

	path := filepath.Join("run", "model.safetensors")
	before := devicetest.Must(os.ReadFile(path))(t)
	match3(t, "", "export run --onnx "+path).failedWith(t, 1, "is not an earlier export")
	if !bytes.Equal(devicetest.Must(os.ReadFile(path))(t), before) {
		t.Error("the model was overwritten")
	}
	match3(t, "", "export run --onnx run").failedWith(t, 1, "already exists")
	match3(t, "", "export run --onnx nowhere/b.onnx").failedWith(t, 1, "cannot write nowhere/b.onnx")
	match3(t, "", "export run/checkpoint.safetensors --onnx b.onnx").failedWith(t, 1, "cannot load the model")
	match3(t, "", "export run").failedWith(t, 2, "--onnx")
	match3(t, "", "export --onnx b.onnx").failedWith(t, 2, "needs a MODEL")
}

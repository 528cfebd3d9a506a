package tensorfile

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strconv"

	"github.com/nlpodyssey/safetensors"

	"github.com/match3-sim/match3/internal/headroom"
)

const (
	// A file begins with the size of its header, which is JSON. The tensors' data follows that.
	headerSizeBytes = 8
	maxHeaderBytes  = 100_000_000

	// Raw records that are larger than this stay on disk, and are read in pieces of this size.
	pieceBytes = 4 << 20
)

var (
	errNotSafetensors = errors.New("it is not a safetensors file")
	errCutShort       = errors.New("the file is cut short or damaged")
)

// KindError tells that a file is of another format.
type KindError struct{ Kind, Wanted string }

func (e KindError) Error() string { return fmt.Sprintf("it is a %.40q, not a %s", e.Kind, e.Wanted) }

// Load reads a file, and checks its format and its checksum. Its errors do not name the file.
//
// Large raw records, such as a replay buffer, are not kept in memory. Whoever wants them must see
// that the file is not replaced in the meantime.
func Load(path string, format Format) (*File, error) {
	f, err := load(path, format)
	if withPath, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, withPath.Err
	}
	return f, err
}

func load(path string, format Format) (*File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.Mode().IsRegular() {
		return read(file, info.Size(), path, format)
	}

	// A pipe can be read only once, and may have no end.
	var data bytes.Buffer
	if _, err := readHeader(io.TeeReader(file, &data)); err != nil {
		return nil, err
	}
	if _, err := data.ReadFrom(file); err != nil {
		return nil, err
	}
	return Parse(data.Bytes(), format)
}

// Parse is Load for a file's contents.
func Parse(data []byte, format Format) (*File, error) {
	return read(bytes.NewReader(data), int64(len(data)), "", format)
}

// read keeps every tensor in memory if there is no path at which to find the source again.
func read(source io.ReaderAt, size int64, path string, format Format) (*File, error) {
	encoded, err := readHeader(io.NewSectionReader(source, 0, size))
	if err != nil {
		return nil, err
	}
	var header safetensors.Metadata
	if err := json.Unmarshal(encoded, &header); err != nil {
		return nil, fmt.Errorf("%w (%w)", errCutShort, err)
	}
	f := &File{Metadata: header.Metadata(), tensors: map[string]stored{}, path: path}
	if err := f.locate(header, int64(headerSizeBytes+len(encoded)), size); err != nil {
		return nil, err
	}
	if err := f.checkFormat(format); err != nil {
		return nil, err
	}

	sum := f.startChecksum()
	for _, name := range slices.Sorted(maps.Keys(f.tensors)) {
		tensor := f.tensors[name]
		contents := io.NewSectionReader(source, tensor.offset, int64(tensor.size))
		sum.Write([]byte(name))
		if path != "" && tensor.dtype == safetensors.U8 && tensor.size > pieceBytes {
			_, err = io.Copy(sum, contents)
		} else {
			tensor.data, err = readAll(contents, tensor.size)
			sum.Write(tensor.data)
		}
		if err != nil {
			return nil, err
		}
		f.tensors[name] = tensor
	}
	recorded, hasChecksum := f.Metadata[checksumKey]
	if hasChecksum && recorded != formatChecksum(sum) {
		return nil, fmt.Errorf("the file is damaged: its checksum does not match; "+
			"if you changed it on purpose, take %s out of its metadata", checksumKey)
	}
	return f, nil
}

// readHeader looks at the start first, to refuse a large file of another kind at once.
func readHeader(r io.Reader) ([]byte, error) {
	start, err := io.ReadAll(io.LimitReader(r, headerSizeBytes+1))
	if err != nil {
		return nil, err
	}
	if len(start) <= headerSizeBytes || start[headerSizeBytes] != '{' {
		return nil, errNotSafetensors
	}
	size := binary.LittleEndian.Uint64(start)
	if size > maxHeaderBytes {
		return nil, errCutShort
	}
	header, err := io.ReadAll(io.LimitReader(io.MultiReader(bytes.NewReader(start[headerSizeBytes:]), r), int64(size)))
	if err == nil && len(header) < int(size) {
		return nil, errCutShort
	}
	return header, err
}

// locate notes where the tensors are, which must fill the rest of the file. The library checks this
// only for a file that is wholly in memory.
func (f *File) locate(header safetensors.Metadata, bodyStart, fileSize int64) error {
	bodySize := uint64(fileSize - bodyStart)
	var filled uint64
	for name, info := range header.Tensors() {
		begin, end := info.DataOffsets[0], info.DataOffsets[1]
		size := float64(info.DType.Size()) // A float cannot wrap around.
		for _, length := range info.Shape {
			size *= float64(length)
		}
		if begin > end || end > bodySize || size != float64(end-begin) {
			return fmt.Errorf("%w (tensor %.40q)", errCutShort, name)
		}
		f.tensors[name] = stored{dtype: info.DType, shape: info.Shape, size: int(end - begin), offset: bodyStart + int64(begin)}
		filled += end - begin
	}
	if filled != bodySize {
		return errCutShort
	}
	return nil
}

// Version returns the version of the file's format.
func (f *File) Version() int {
	version, _ := strconv.Atoi(f.Metadata[versionKey]) // It was checked when the file was read.
	return version
}

func (f *File) checkFormat(format Format) error {
	kind := f.Metadata[kindKey]
	if kind == "" {
		return fmt.Errorf("it is not a %s: its metadata names no kind", format.Name)
	}
	if kind != format.Name {
		return KindError{Kind: kind, Wanted: format.Name}
	}
	version, err := strconv.Atoi(f.Metadata[versionKey])
	if err != nil || version < 1 || version > format.Version {
		return fmt.Errorf("its format version is %.10q and this program reads up to %d; upgrade match3", f.Metadata[versionKey], format.Version)
	}
	if format.CheckMetadata == nil {
		return nil
	}
	return format.CheckMetadata(f.Metadata)
}

func readAll(r io.Reader, size int) ([]byte, error) {
	if err := headroom.Check(size); err != nil {
		return nil, err
	}
	data := make([]byte, size)
	_, err := io.ReadFull(r, data)
	return data, err
}

// Has reports whether the file holds a tensor.
func (f *File) Has(name string) bool {
	_, found := f.tensors[name]
	return found
}

// Bytes returns a tensor's raw contents.
func (f *File) Bytes(name string) ([]byte, error) {
	tensor, found := f.tensors[name]
	if !found {
		return nil, missing(name)
	}
	if !tensor.onDisk() {
		return tensor.data, nil
	}
	file, err := os.Open(f.path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readAll(io.NewSectionReader(file, tensor.offset, int64(tensor.size)), tensor.size)
}

func missing(name string) error { return fmt.Errorf("tensor %q is missing", name) }

// EachPiece hands over the raw contents of a tensor that is `parts` parts of partSize bytes. It does
// so in pieces, so that a large tensor is never in memory twice. A piece lasts until `use` returns.
func (f *File) EachPiece(name string, parts, partSize int, use func(part, offset int, piece []byte) error) error {
	tensor, found := f.tensors[name]
	if !found {
		return missing(name)
	}
	if tensor.size != parts*partSize {
		return fmt.Errorf("tensor %q has %d bytes, but the settings need %d", name, tensor.size, parts*partSize)
	}
	var contents io.Reader = bytes.NewReader(tensor.data)
	if tensor.onDisk() {
		file, err := os.Open(f.path)
		if err != nil {
			return err
		}
		defer file.Close()
		contents = io.NewSectionReader(file, tensor.offset, int64(tensor.size))
	}
	buffer := make([]byte, min(partSize, pieceBytes))
	for part := range parts {
		for offset := 0; offset < partSize; offset += pieceBytes {
			piece := buffer[:min(pieceBytes, partSize-offset)]
			if _, err := io.ReadFull(contents, piece); err != nil {
				return err
			}
			if err := use(part, offset, piece); err != nil {
				return err
			}
		}
	}
	return nil
}

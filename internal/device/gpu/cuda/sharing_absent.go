//go:build !(match3_cuda && cgo)

package cuda

// SyncAll fails in this build.
func (c *Context) SyncAll() error { return errNotBuilt }

// StartUpload fails in this build.
func (c *Context) StartUpload(dst Ptr, src []byte) error { return errNotBuilt }

// StartCopy fails in this build.
func (c *Context) StartCopy(dst, src Ptr, bytes int) error { return errNotBuilt }

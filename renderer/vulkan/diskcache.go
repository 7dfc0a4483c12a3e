package vulkan

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"log/slog"
	"os"
	"path/filepath"

	"rendercap/renderer/vulkan/internal/vk"
)

// diskCache keeps a device's pipeline cache between runs. The file starts with
// the SHA-256 of the rest, since drivers do not survive every corruption. A
// cache that cannot be read or written only costs time.
type diskCache struct {
	handle vk.PipelineCache
	path   string
	loaded []byte
}

func (c *diskCache) open(d *vk.Device) (err error) {
	if dir, err := os.UserCacheDir(); err == nil {
		c.path = filepath.Join(dir, "rendercap", "pipelines-"+d.CacheID)
		if file, _ := os.ReadFile(c.path); len(file) > sha256.Size && sha256.Sum256(file[sha256.Size:]) == [sha256.Size]byte(file) {
			c.loaded = file[sha256.Size:]
		}
	}
	if c.handle, err = d.CreatePipelineCache(c.loaded); err != nil && c.loaded != nil {
		c.loaded = nil
		c.handle, err = d.CreatePipelineCache(nil)
	}
	return err
}

func (c *diskCache) close(d *vk.Device) {
	if c.handle != 0 && c.path != "" {
		if err := c.save(d); err != nil {
			slog.Debug("the pipeline cache was not saved", "error", err)
		}
	}
	d.Destroy(c.handle)
}

func (c *diskCache) save(d *vk.Device) error {
	data, err := d.PipelineCacheData(c.handle)
	if err != nil || bytes.Equal(data, c.loaded) {
		return err
	}
	sum := sha256.Sum256(data)
	// Two runs may interleave their writes; the sum then makes the next skip it.
	return errors.Join(os.MkdirAll(filepath.Dir(c.path), 0o777), os.WriteFile(c.path, append(sum[:], data...), 0o666))
}

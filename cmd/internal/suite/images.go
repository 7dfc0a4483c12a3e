package suite

import (
	"context"
	"os"
	"path/filepath"

	"rendercap/capture/layout"
	"rendercap/cmd/internal/importer"
)

// isImages tells a folder of images from a scene's file and from a bundle.
func isImages(input string) bool {
	info, err := os.Stat(input)
	return err == nil && info.IsDir() && !layout.IsCapture(input) && !exists(filepath.Join(input, layout.BundlePath))
}

// importImages makes the capture of a case that is a folder of images.
func (r *runner) importImages(ctx context.Context, c testCase, dir string, _ *Result) error {
	source, err := importer.Folder(ctx, c.input, r.assetRoot)
	if err != nil {
		return err
	}
	return source.Write(ctx, dir, false)
}

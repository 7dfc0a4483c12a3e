package vulkan

import (
	"sync"

	"rendercap/internal/mipmap"
	"rendercap/renderer/vulkan/internal/vk"
	"rendercap/scene"
)

// stagingBytes bounds the host memory that uploads take, whatever their size.
const stagingBytes = 4 << 20

// imagesPerFlush bounds the images that one submission fills. At each barrier the
// validation layer goes through every access recorded before it, so the cost of a
// submission grows with the square of its images.
const imagesPerFlush = 8

// uploader copies data to the device through one staging buffer.
type uploader struct {
	commands  *vk.Commands
	watchdog  *watchdog
	staging   *buffer
	used      int
	images    int // filled since the last flush
	recording bool
	mips      mipmap.Chain // shared by the textures of one commit
}

// stage copies as many whole units of data as fit, and says where they are.
func (u *uploader) stage(data []byte, unit int) (span, error) {
	if stagingBytes-u.used < unit {
		if err := u.flush(); err != nil {
			return span{}, err
		}
	}
	if !u.recording {
		if err := u.commands.Begin(); err != nil {
			return span{}, err
		}
		u.recording = true
	}
	s := span{u.used, min(len(data), (stagingBytes-u.used)/unit*unit)}
	copy(u.staging.bytes[s.offset:], data[:s.size])
	u.used = alignUp(s.offset+s.size, 16)
	return s, nil
}

// flush runs the copies recorded so far, and waits for them.
func (u *uploader) flush() error {
	if !u.recording {
		return nil
	}
	u.recording, u.used, u.images = false, 0, 0
	u.commands.MemoryBarrier(vk.CopyWrite, vk.GeometryRead)
	if err := u.commands.Submit(); err != nil {
		return err
	}
	return u.watchdog.await(u.commands)
}

func (u *uploader) fillBuffer(b *buffer, offset int, data []byte) error {
	for len(data) > 0 {
		s, err := u.stage(data, 4)
		if err != nil {
			return err
		}
		u.commands.CopyBuffer(u.staging.handle, s.offset, b.handle, offset, s.size)
		data, offset = data[s.size:], offset+s.size
	}
	return nil
}

// fillTexture fills every level of an RGBA image. Those that the texture lacks
// are made from its last, while its own are copied.
func (u *uploader) fillTexture(im *image, t *scene.Texture) (err error) {
	stored := append([][]byte{t.Pixels}, t.Mips...)
	width, height := t.LevelSize(len(t.Mips))
	var smaller [][]byte
	var making sync.WaitGroup
	making.Go(func() { smaller = u.mips.Make(stored[len(t.Mips)], width, height, im.Format == vk.RGBA8SRGB) })
	for i := 0; i < len(stored) && err == nil; i++ {
		err = u.fillLevel(im, i, stored[i])
	}
	making.Wait()
	for i := 0; i < len(smaller) && err == nil; i++ {
		err = u.fillLevel(im, len(stored)+i, smaller[i])
	}
	return err
}

// fillLevel fills one mip level. After the last, the image can be sampled.
func (u *uploader) fillLevel(im *image, level int, pixels []byte) error {
	rowBytes := len(pixels) / max(im.Height>>level, 1)
	for top := 0; len(pixels) > 0; {
		s, err := u.stage(pixels, rowBytes)
		if err != nil {
			return err
		}
		rows := vk.Rows{Offset: s.offset, Level: level, Top: top, Count: s.size / rowBytes, Width: max(im.Width>>level, 1)}
		if im.last[0] != vk.CopyWrite { // its levels and bands do not overlap, so need no order
			im.ready(u.commands, vk.CopyWrite)
		}
		u.commands.CopyToImage(u.staging.handle, im.handle, rows)
		pixels, top = pixels[s.size:], top+rows.Count
	}
	if level < im.Levels-1 {
		return nil
	}
	im.ready(u.commands, vk.Sampled)
	if u.images++; u.images < imagesPerFlush {
		return nil
	}
	return u.flush()
}

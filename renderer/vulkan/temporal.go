package vulkan

import (
	"rendercap/adapter"
	"rendercap/renderer/vulkan/internal/vk"
)

var (
	skyProgram    = &program{vertex: "screen.vert", fragment: "sky.frag"}
	coverProgram  = &program{vertex: "screen.vert", fragment: "cover.frag"}
	taaProgram    = &program{vertex: "screen.vert", fragment: "taa.frag"}
	exportProgram = &program{vertex: "screen.vert", fragment: "export.frag"}
)

// exportTargets are the outputs of export.frag, with their bytes to a pixel.
var exportTargets = [...]struct {
	target target
	bytes  int
}{{targetExportColor, 8}, {targetExportHistoryColor, 8}, {targetExportNormal, 8}, {targetExportHistoryNormal, 8}, {targetExportGeometry, 16}}

// rotateHistory makes the last frame's targets the previous ones. A frame
// without TAA leaves them alone, unless it draws depth or normals.
func (r *recorder) rotateHistory() error {
	if r.plan.AA == adapter.AATAA {
		r.targets.swap(targetResolved, targetHistory)
		r.targets.swap(targetTrace, targetPreviousTrace)
		r.targets.swap(targetCover, targetPreviousCover)
	}
	if r.plan.Export {
		r.targets.swap(targetDepth, targetPreviousDepth)
		r.targets.swap(targetNormal, targetPreviousNormal)
	}
	return nil
}

// past returns a target of the previous frame, or a stand-in if there was none.
// Shaders fetch from it all the same, so it has the frame's size.
func (r *recorder) past(t, standIn target) target {
	if r.plan.History.Reset != "" {
		return standIn
	}
	return t
}

func (r *recorder) skyPass() error {
	c := &r.plan.Camera
	turned := c.View.Mat3() != c.PreviousView.Mat3() || c.Projection != c.PreviousProjection
	if orthographic := c.Projection[15] != 0 || c.PreviousProjection[15] != 0; orthographic || !turned || !r.draws.Has(adapter.Motion) {
		return nil
	}
	var p pass
	p.writes[outMotion] = output{target: targetMotion, load: vk.Overwrite}
	return r.screenPass(&p, skyProgram, 0)
}

// coverTile is COVER_TILE in shaders/history.glsl.
const coverTile = 16

func (r *recorder) coverPass() error {
	if r.plan.AA != adapter.AATAA {
		return nil
	}
	p := pass{reads: [textureBindings]target{targetScene, r.past(targetPreviousCover, targetScene)}, tile: coverTile}
	p.writes[0] = output{target: targetCover, load: vk.Overwrite}
	return r.screenPass(&p, coverProgram, 0)
}

func (r *recorder) taaPass() error {
	if r.plan.AA != adapter.AATAA {
		return nil
	}
	p := pass{z: targetZ, reads: [textureBindings]target{
		targetScene, targetDepth, targetMotion, r.past(targetHistory, targetScene), r.past(targetPreviousTrace, targetScene), targetCover,
	}}
	p.writes[0] = output{target: targetResolved, load: vk.Overwrite}
	p.writes[1] = output{target: targetTrace, load: vk.Overwrite}
	return r.screenPass(&p, taaProgram, 0)
}

func (r *recorder) exportPass() error {
	r.frame.Temporal = nil
	if !r.plan.Temporal {
		return nil
	}
	p := pass{z: targetZ, reads: [textureBindings]target{
		targetScene, targetDepth, targetMotion, r.past(targetHistory, targetScene),
		targetNormal, r.past(targetPreviousDepth, targetDepth), r.past(targetPreviousNormal, targetNormal),
		noTarget, targetCover, r.past(targetPreviousCover, targetCover),
	}}
	var layers mode
	if r.written[targetBackdrop] {
		p.reads[7], layers = targetBackdrop, modeBackdrop
	}
	for i, e := range exportTargets {
		p.writes[i] = output{target: e.target, load: vk.Overwrite}
	}
	err := r.screenPass(&p, exportProgram, layers)
	t := &r.temporal
	for i, pixels := range [...]*[]byte{&t.Color, &t.HistoryColor, &t.Normal, &t.HistoryNormal, &t.Geometry} {
		if err == nil {
			*pixels, err = r.copyOut(exportTargets[i].target, exportTargets[i].bytes)
		}
	}
	r.frame.Temporal = t
	return err
}

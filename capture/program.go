package capture

import "strings"

// ProgramAdapter is the adapter's name in a capture that `rendercap run` made.
const ProgramAdapter = "program"

// Program is what another Vulkan program submitted for one frame. The rest of
// such a record has no scene: no camera, objects or draws of ours.
type Program struct {
	Format    string     `json:"format" doc:"The swapchain's format, such as B8G8R8A8_UNORM."`
	Commands  []Command  `json:"commands" doc:"The draws and dispatches, in the order submitted."`
	Pipelines []Pipeline `json:"pipelines" doc:"Each distinct one that the commands use, by ascending key."`
	Unseen    []string   `json:"unseen" doc:"What may have decided this frame and is not in this record, sorted."`
}

// Command is one draw or dispatch of a [Program].
type Command struct {
	Kind  string `json:"kind" doc:"The Vulkan command in snake case: draw, draw_indexed, draw_indirect, dispatch and so on. A multi-draw gives a draw or draw_indexed for each of its parts."`
	Label string `json:"label,omitzero" doc:"The open debug labels, outermost first, joined by /."`
	// Counts has, as the kind does: vertices, indices, instances, first_vertex,
	// first_index, vertex_offset, first_instance, groups_x, groups_y, groups_z,
	// base_x, base_y, base_z, draws, max_draws, offset and stride.
	Counts       map[string]int64 `json:"counts" doc:"The command's numbers, by name."`
	Pipeline     string           `json:"pipeline" doc:"The key of its pipeline."`
	PipelineName string           `json:"pipeline_name,omitzero" doc:"The pipeline's debug name."`
	// Constants is left out of Pipeline, since it changes from draw to draw.
	Constants string `json:"push_constants,omitzero" doc:"A digest of the push constants, if any were set."`
}

// Pipeline is the state and the shaders that a [Command] ran with.
type Pipeline struct {
	Key string `json:"key" schema:"pattern=^[0-9a-f]{16}$" doc:"A digest of the state and the shaders."`
	// State has names of the form GROUP.FIELD. The groups are blend, depth, stencil,
	// raster, input, multisample, viewport, tessellation and target.
	State map[string]string `json:"state" doc:"By name, such as blend.enable or raster.cull, with dynamic state as it stood at the command."`
	// Shaders has the stages vertex, tessellation_control, tessellation_evaluation,
	// geometry, fragment, compute, task and mesh.
	Shaders map[string]SHA256 `json:"shaders" schema:"pattern=^[0-9a-f]{64}$" doc:"By stage. Of the SPIR-V, and of any entry point other than main and any specialisation."`
}

// ProgramTimes are the times of one frame of a [Program], in milliseconds.
type ProgramTimes struct {
	CPU     float64 `json:"cpu" doc:"The CPU time of all the program's threads since the present before, less that of handing the frame over."`
	Present float64 `json:"present" doc:"The wall-clock time since the present before, less that of handing the frame over."`
}

// Class returns "dispatch" or "draw".
func (c *Command) Class() string {
	if strings.HasPrefix(c.Kind, "dispatch") {
		return "dispatch"
	}
	return "draw"
}

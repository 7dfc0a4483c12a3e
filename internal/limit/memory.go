package limit

import "rendercap/internal/platform"

// SceneMemory bounds all of a scene's content where the address space is capped,
// since Go cannot recover from an allocation that fails. The rest of the cap is
// for the device's copy, for what a delta replaces, and for the 2 GiB or so that
// Go and a driver reserve.
var SceneMemory = Limit{"bytes in a scene, an eighth of the cap on the address space (ulimit -v)", platform.MemoryCap() / 8}

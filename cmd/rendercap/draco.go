package main

import _ "rendercap/scene/gltf/draco" // plugs the decoder into every command that loads a model

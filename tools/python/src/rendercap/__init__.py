"""Frames from the rendercap program as numpy arrays, without a copy. docs/python.md is the manual."""

from ._description import Bounds, Clip, Description, Object
from ._errors import Error, Rejected
from ._frame import Frame
from ._renderer import Renderer

__all__ = ["Bounds", "Clip", "Description", "Error", "Frame", "Object", "Rejected", "Renderer"]

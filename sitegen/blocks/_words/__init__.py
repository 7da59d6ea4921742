"""Words for captions and axes: common `phrases`, and `titles` made from expressions."""

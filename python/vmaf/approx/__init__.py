"""Makes and checks vmaf_approx, the stand-in for vmaf_v0.6.1. See doc/models.md."""

TEACHER = "vmaf_v0.6.1"

"""Python tools for VMAF."""

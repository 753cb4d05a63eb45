# The GPU benchmark that `tools/dev gpu-check` runs. It reads models and features as vmaf does.
executable('gpu_bench', 'clip.c', 'main.c',
  dependencies: [job_dep, cc.find_library('dl', required: false)],
  include_directories: cuda_include,
)

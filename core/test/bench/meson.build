# The `context` row of `tools/dev bench`.
executable('context_bench', 'context.c', dependencies: libvmaf_dep)

# The GPU benchmark that `tools/dev gpu-check` runs. It reads models and features as vmaf does.
if get_option('enable_cuda')
  executable('gpu_bench', 'clip.c', 'main.c',
    dependencies: [job_dep, cc.find_library('dl', required: false)],
    include_directories: cuda_include,
  )
endif

# A metric's meson.build adds to these three, whether or not CUDA is enabled. For each name in
# cuda_extractors it defines `const VmafCudaExtractor vmaf_<name>_cuda_extractor`, and each file
# <name>.cu in cuda_kernel_sources becomes `vmaf_<name>_fatbin`.
cuda_extractors = []
cuda_sources = files('device.c', 'driver.c', 'gpu_picture_pool.c', 'timer.c', 'transfer.c')
cuda_kernel_sources = files('unpack.cu')

if not get_option('enable_cuda')
  subdir_done()
endif

nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc', '/opt/cuda/bin/nvcc')
nvcc_script = [find_program('python3'), files('nvcc.py')]
cuda_include = include_directories(
  run_command(nvcc_script, 'headers', nvcc.full_path(), check: true).stdout().strip(),
  is_system: true,
)
if have_nvtx and not cc.has_header('nvtx3/nvToolsExt.h', include_directories: cuda_include)
  error('enable_nvtx needs nvtx3/nvToolsExt.h: install the NVTX part of the CUDA toolkit.')
endif

known_architectures = run_command(nvcc, '--list-gpu-code', check: true).stdout().split()
gpu_architectures = []
foreach architecture : get_option('gpu_architectures')
  if 'sm_' + architecture in known_architectures
    gpu_architectures += architecture
  else
    warning('This nvcc cannot compile for sm_@0@, which is left out.'.format(architecture))
  endif
endforeach
if gpu_architectures.length() == 0
  error('This nvcc knows none of -Dgpu_architectures; it has: ' + ' '.join(known_architectures))
endif

# As on the CPU, a fused multiply-add is only ever written out.
nvcc_args = ['-std=c++17', '--fmad=false']
nvcc_args += '-gencode=arch=compute_@0@,code=compute_@0@'.format(gpu_architectures[0])
foreach architecture : gpu_architectures
  nvcc_args += '-gencode=arch=compute_@0@,code=sm_@0@'.format(architecture)
endforeach
if get_option('werror')
  nvcc_args += '--Werror=all-warnings'
endif

library_sources += files('c_locale.c', 'cpu.c', 'dictionary.c', 'log.c', 'option.c', 'thread.c')

library_sources += files('trace.c')
library_args += '-DVMAF_HAVE_NVTX=@0@'.format(have_nvtx.to_int())
if have_nvtx
  library_sources += files('trace_nvtx.c')
endif

# The readers' share of the job library.
media_sources = files(
  'align.c',
  'align_check.c',
  'align_path.c',
  'align_queue.c',
  'align_record.c',
  'align_sketch.c',
  'av1.c',
  'av1_framing.c',
  'converter.c',
  'feed.c',
  'messages.c',
  'module.c',
  'planar.c',
  'raw.c',
  'reader.c',
  'signature.c',
  'source.c',
  'stored.c',
  'y4m.c',
)

dav1d_dep = dependency('dav1d', version: '>= 1.0.0', required: get_option('dav1d'))
media_deps = [dav1d_dep, threads_dep, math_dep, cc.find_library('dl', required: false)]

# FFmpeg 5.1 or later.
libav_deps = []
have_libav = true
foreach name, version : {'avformat': '59.27', 'avcodec': '59.37', 'avutil': '57.28', 'swscale': '6.7'}
  libav_deps += dependency('lib' + name, version: '>= ' + version, required: get_option('libav'),
    include_type: 'system')
  have_libav = have_libav and libav_deps[-1].found()
endforeach

libav_module_dir = get_option('libdir') / 'vmaf'
if have_libav
  libav_sources = files(
    'libav/container.c',
    'libav/decode.c',
    'libav/entry.c',
    'libav/log.c',
    'libav/scale.c',
    'libav/shape.c',
    'messages.c',
    'source.c',
  )
  libav_module = shared_module('vmaf-libav', libav_sources,
    name_prefix: '',
    name_suffix: 'so',
    include_directories: [tools_include, public_include],
    dependencies: [libav_deps, threads_dep, math_dep],
    gnu_symbol_visibility: 'hidden',
    install: true,
    install_dir: libav_module_dir,
  )
  # Nothing links the module, so this empty header makes whatever uses the readers build it too.
  media_sources += custom_target(output: 'libav_built.h', depends: libav_module,
    command: ['true'], capture: true)
endif

# The way from the installed command to the installed module.
way_up = []
way_down = (get_option('prefix') / libav_module_dir).split('/')
shared_depth = 0
foreach folder : (get_option('prefix') / get_option('bindir')).split('/')
  if way_up.length() == 0 and way_down.get(shared_depth, '/') == folder
    shared_depth += 1
  else
    way_up += '..'
  endif
endforeach
installed_place = way_up
foreach depth : range(shared_depth, way_down.length())
  installed_place += way_down[depth]
endforeach

media_config = configuration_data()
media_config.set10('VMAF_HAVE_DAV1D', dav1d_dep.found())
media_config.set10('VMAF_HAVE_LIBAV', have_libav)
media_config.set_quoted('VMAF_MODULE_FILE', 'vmaf-libav.so')
media_config.set_quoted('VMAF_MODULE_INSTALLED', '/'.join(installed_place))
configure_file(output: 'config.h', configuration: media_config)

summary({'libdav1d': dav1d_dep.found(), 'libav': have_libav}, section: 'Decoders', bool_yn: true)

# The readers' share of the job library.
media_sources = files(
  'align.c',
  'align_check.c',
  'align_path.c',
  'align_queue.c',
  'align_record.c',
  'align_sketch.c',
  'av1_framing.c',
  'converter.c',
  'feed.c',
  'mapping.c',
  'messages.c',
  'module.c',
  'planar.c',
  'raw.c',
  'reader.c',
  'signature.c',
  'source.c',
  'stored.c',
  'team.c',
  'y4m.c',
)

dav1d_dep = dependency('dav1d', version: '>= 1.0.0', required: get_option('dav1d'))
media_deps = [threads_dep, math_dep, cc.find_library('dl', required: false)]

# FFmpeg 5.1 or later.
libav_deps = []
have_libav = true
foreach name, version : {'avformat': '59.27', 'avcodec': '59.37', 'avutil': '57.28', 'swscale': '6.7'}
  libav_deps += dependency('lib' + name, version: '>= ' + version, required: get_option('libav'),
    include_type: 'system')
  have_libav = have_libav and libav_deps[-1].found()
endforeach

media_module_dir = get_option('libdir') / 'vmaf'
module_recipes = {}
if dav1d_dep.found()
  module_recipes += {'dav1d': [dav1d_dep, files('av1_framing.c', 'dav1d.c')]}
endif
if have_libav
  module_recipes += {'libav': [libav_deps, files(
    'libav/container.c',
    'libav/decode.c',
    'libav/entry.c',
    'libav/log.c',
    'libav/scale.c',
    'libav/shape.c',
  )]}
endif

media_modules = []
foreach name, recipe : module_recipes
  media_modules += shared_module('vmaf-' + name, recipe[1], 'messages.c', 'source.c',
    name_prefix: '',
    name_suffix: 'so',
    include_directories: [tools_include, public_include],
    dependencies: [recipe[0], threads_dep, math_dep],
    gnu_symbol_visibility: 'hidden',
    install: true,
    install_dir: media_module_dir,
  )
endforeach
# Nothing links the modules, so this empty header makes whatever uses the readers build them too.
media_sources += custom_target(output: 'modules_built.h', depends: media_modules,
  command: ['true'], capture: true)

# The way from the installed command to the installed modules.
way_up = []
way_down = (get_option('prefix') / media_module_dir).split('/')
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
media_config.set_quoted('VMAF_MODULE_INSTALLED', '/'.join(installed_place))
configure_file(output: 'config.h', configuration: media_config)

summary({'libdav1d': dav1d_dep.found(), 'libav': have_libav}, section: 'Decoders', bool_yn: true)

# pip shows only the end of a failed build, so that is made to name every package that is missing.

if not get_option('enable_tools')
  error('The Python package carries the vmaf command, so it needs enable_tools.')
endif

# Each is [its name for pkg-config, its least version, Debian's package, the option that drops it].
system_libraries = [
  ['jansson', '2.10', 'libjansson-dev', ''],
  ['dav1d', '1.0.0', 'libdav1d-dev', 'dav1d'],
  ['libavformat', '59.27', 'libavformat-dev', 'libav'],
  ['libavcodec', '59.37', 'libavcodec-dev', 'libav'],
  ['libswscale', '6.7', 'libswscale-dev', 'libav'],
  ['libjpeg', '0', 'libjpeg-dev', 'report'],
]

missing = find_program('pkg-config', required: false).found() ? [] : ['pkg-config']
ways_out = ''
foreach row : system_libraries
  wanted = row[3] == '' or get_option(row[3]).enabled()
  if wanted and not dependency(row[0], version: '>= ' + row[1], required: false).found()
    missing += row[2]
    way_out = ' To do without @0@, give pip -Csetup-args=-D@0@=disabled.'.format(row[3])
    ways_out += row[3] == '' or ways_out.contains(way_out) ? '' : way_out
  endif
endforeach

python = import('python').find_installation(get_option('python'), pure: false)
python_dep = python.dependency(required: false, include_type: 'system')
if not python_dep.found() or not meson.get_compiler('c').has_header('Python.h', dependencies: python_dep)
  missing += 'python3-dev'
endif

if missing.length() > 0
  error('System packages are missing or too old. On Debian or Ubuntu: `apt-get install @0@`.@1@'.format(
    ' '.join(missing), ways_out))
endif

library_sources += files(
  'json.c',
  'load.c',
  'locate.c',
  'model.c',
  'named_models.c',
  'parse.c',
  'predict.c',
  'svm.c',
)

system_model_folders = []
foreach root : [get_option('prefix'), '/usr/local', '/usr']
  foreach folder : [root / 'share/model', root / 'share/vmaf/model']
    if folder not in system_model_folders
      system_model_folders += folder
    endif
  endforeach
endforeach

if not get_option('built_in_models')
  model_folders = []
elif get_option('model_dir') != ''
  model_folders = [repo_root / get_option('model_dir')]
else
  # The same order as locate.c. Meson cannot read the environment by itself.
  user_folders = run_command('sh', '-c',
    'printf %s "$VMAF_MODEL_PATH:${XDG_DATA_HOME:-$HOME/.local/share}/vmaf/model"',
    check: true,
  )
  model_folders = user_folders.stdout().split(':') + system_model_folders
endif

# Each is [name, path within a model folder, help, JSON text or ''].
named_models = []
embedded_models = []
foreach line : fs.read(repo_root / 'resource/models.txt').split('\n')
  if line.startswith('#')
    help = line.substring(1).strip()
  elif line != ''
    fields = line.split()
    name = fields[0]
    path = fields[1].substring(6) # without "model/"
    json = ''
    foreach folder : model_folders
      foreach file : [folder / path] + (path.contains('/') ? [folder / fs.name(path)] : [])
        if json == '' and folder != '' and fs.is_file(file)
          if fs.hash(file, 'sha256') == fields[2]
            json = fs.read(file)
            embedded_models += name
          else
            warning('@0@ is not embedded: it differs from the official @1@.'.format(file, name))
          endif
        endif
      endforeach
    endforeach
    named_models += [[name, path, help, json]]
  endif
endforeach

named_models += [[
  'vmaf_approx',
  'vmaf_approx.json',
  'Our own approximation of vmaf_v0.6.1, for when that is not installed',
  fs.read(repo_root / 'resource/vmaf_approx.json'),
]]

if embedded_models.length() == 0 and get_option('built_in_models')
  warning('No official model was found to embed, so programs that ask for vmaf_v0.6.1 will need',
    'its file at run time. Run `tools/dev models` and reconfigure, or set -Dmodel_dir.')
endif
summary('Official models embedded', embedded_models.length())

# String literals compile quickly on any toolchain, and their pages are read only when used.
c_escapes = {'\\': '\\\\', '"': '\\"', '?': '\\?', '\n': '\\n'}
model_rows = []
foreach fields : named_models
  literals = []
  foreach text : fields
    foreach character, escape : c_escapes
      text = text.replace(character, escape)
    endforeach
    literals += '"' + text + '"'
  endforeach
  model_rows += 'X(' + ', '.join(literals) + ')'
endforeach
library_sources += configure_file(
  output: 'model_list.h',
  configuration: {'VMAF_NAMED_MODELS(X)': ' '.join(model_rows)},
)

folder_list = configuration_data()
folder_list.set_quoted('VMAF_SYSTEM_MODEL_PATH', ':'.join(system_model_folders))
library_sources += configure_file(output: 'model_folders.h', configuration: folder_list)

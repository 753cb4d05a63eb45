library_sources += files('null.c')
extractors += ['null']

library_sources += files('c_locale.c', 'cpu.c', 'dictionary.c', 'log.c', 'option.c', 'thread.c')

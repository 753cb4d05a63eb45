library_sources += files('destination.c', 'escape.c', 'file.c', 'layouts.c', 'report.c', 'sheet.c')

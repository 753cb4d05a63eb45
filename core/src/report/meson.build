library_sources += files('destination.c', 'escape.c', 'layouts.c', 'report.c', 'sheet.c')

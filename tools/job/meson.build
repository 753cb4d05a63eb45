# The HTML report's share of the job library.
report_deps = [
  dependency('libjpeg', required: get_option('report')),
  cc.find_library('resolv', required: get_option('report')),
]
have_report = get_option('report').require(
  report_deps[0].found() and report_deps[1].found()
  and cc.has_function('b64_ntop', prefix: '#include <resolv.h>', dependencies: report_deps[1]),
  error_message: 'the C library has no b64_ntop()',
).allowed()
summary('HTML report', have_report, bool_yn: true)
if not have_report
  report_deps = []
  report_sources = files('no_report.c')
  subdir_done()
endif

# The page becomes two string literals, between which the data goes.
page_folder = repo_root / 'resource/report'
scripts = []
foreach name : ['dom', 'data', 'overview', 'ladder', 'timeline', 'distribution', 'moments',
                'details', 'main']
  scripts += fs.read(page_folder / name + '.js')
endforeach
page_halves = []
foreach text : fs.read(page_folder / 'page.html').split('{data}')
  text = text.replace('{style}', fs.read(page_folder / 'style.css'))
  text = text.replace('{scripts}', '\n'.join(scripts))
  foreach character, escape : c_escapes
    text = text.replace(character, escape)
  endforeach
  page_halves += '"' + text + '"'
endforeach

report_sources = files(
  'report.c',
  'report_gallery.c',
  'report_image.c',
  'report_page.c',
  'report_series.c',
  'report_watch.c',
)
report_sources += configure_file(
  output: 'report_template.h',
  configuration: {'VMAF_PAGE_BEFORE_DATA': page_halves[0], 'VMAF_PAGE_AFTER_DATA': page_halves[1]},
)

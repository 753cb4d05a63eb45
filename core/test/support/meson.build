test_deps = [libvmaf_private_dep, cmocka_dep]
test_dep = declare_dependency(
  link_with: static_library('test_support', 'support.c', dependencies: test_deps),
  include_directories: include_directories('.', '..'),
  dependencies: test_deps,
)
run_cmocka = find_program('run_cmocka.sh')

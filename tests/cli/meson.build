cli_tests = [
  'backends', 'confinement', 'corpus_maps', 'errors', 'goldens', 'growth', 'layering', 'maps', 'pictures', 'repeatable',
  'replay', 'runner', 'saves', 'sheets', 'sound', 'text', 'usage', 'window',
]
foreach name : cli_tests
  test(
    'cli_' + name, python,
    args: files('tap.py', name + '_test.py'),
    env: unit_environment + {'MOTH': moth.full_path()},
    depends: moth,
    protocol: 'tap',
    timeout: 300,
  )
endforeach

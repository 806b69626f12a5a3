asset_files = files('font.txt', 'report.html')

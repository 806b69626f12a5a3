asset_files = files('report.html')

name: scan
description: Scans the tray.
effect: read
confirm: Scan everything?
job: {wait: 0s}

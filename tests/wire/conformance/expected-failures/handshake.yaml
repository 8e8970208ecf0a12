# The scenarios that need sampling or logging, which MCP deprecates.
server:
  - logging-set-level
  - tools-call-sampling
  - tools-call-with-logging

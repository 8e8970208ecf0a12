# The scenarios that need sampling or roots, which MCP deprecates.
server:
  - input-required-result-basic-list-roots
  - input-required-result-basic-sampling
  - input-required-result-capability-check
  - input-required-result-multiple-input-requests

# The tools, resources and prompts that the official conformance suite expects of a server.
format: 1
name: conformance
errors:
  ALWAYS_FAILS: {message: This tool always fails.}

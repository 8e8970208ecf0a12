name: protocol_error_job
description: Ends with an error of the protocol.
effect: read
job: {wait: 0s}

name: test_input_required_result_request_state
description: Asks for consent.
effect: read
asks:
  consent: {message: "Go on?", required: [ok], properties: {ok: {type: boolean}}}

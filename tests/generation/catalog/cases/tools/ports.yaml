name: ports
description: Takes a map of the user's own type, and gives text.
effect: read
input:
  type: object
  additionalProperties: {type: string}
  x-rust-type: std::collections::BTreeMap<String, std::net::SocketAddr>

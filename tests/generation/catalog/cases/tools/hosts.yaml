name: hosts
description: Takes and gives a map of the user's own type.
effect: read
input:
  type: object
  additionalProperties: {type: string}
  x-rust-type: std::collections::BTreeMap<String, std::net::Ipv4Addr>
output:
  type: object
  additionalProperties: {type: string}
  x-rust-type: std::collections::BTreeMap<String, std::net::Ipv6Addr>

name: hosts_ping
description: {en: Pings a host., uk: Перевіряє вузол.}
effect: read
rate: 1/hour
input:
  required: [host]
  properties:
    host: {type: string, x-rust-type: std::net::Ipv4Addr}

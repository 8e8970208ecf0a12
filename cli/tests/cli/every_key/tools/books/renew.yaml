name: renew
description: Renews a loan.
asks:
  weeks: {message: How long for?, required: [weeks], properties: {weeks: {type: integer}}}
  fee: {message: Pay the fee., url: "https://library.example/fees"}

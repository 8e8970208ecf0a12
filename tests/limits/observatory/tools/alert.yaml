name: alert
description: Has a rate of its own, for everybody together.
effect: read
rate: 2/10s
rate_per: server

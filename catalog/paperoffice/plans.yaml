limits:
  - {per: session, concurrent: 8, error: SESSION_BUSY}
  - {per: token, concurrent: 24, error: ACCOUNT_BUSY}

plans:
  free:
    title: Free
    rate: [5/second, 30/minute, 100/hour, 500/day]
    credits: {monthly: 1000}
  visitor:
    title: Visitor
    # Visitors share an account, so each token has rates of its own.
    rate: [5/second, 30/minute, 100/hour, 500/day]
    rate_per: token
    credits: {starting: 100}
  paid:
    title: Paid
    # Its credits are top-ups, and they are its only limit while they last.
    rate_without_credits: free
